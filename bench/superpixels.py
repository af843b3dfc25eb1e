"""Fine cuts and superpixels against fast-slic: their quality, and their speed on large photos."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import cv2
import numpy as np

import leffort
from common import (
    SHARED,
    Array,
    fast_slic,
    heading,
    large_photos,
    photos,
    race,
    row,
    truth_paths,
)
from leffort._support.parallel import map_all
from leffort.evaluation import Truth, evaluate, superpixel_measures

Case = tuple[Array, Truth | None]
Method = Callable[[Array, Sequence[int]], list[Array]]
MEASURES = ("asa", "explained_variance", "border_found")


def cuts(image: Array, counts: Sequence[int], preset: str = "fast") -> list[Array]:
    tree = leffort.segment(image, preset, threads=1)
    return [tree.cut(n_regions=count) for count in counts]


def even(image: Array, counts: Sequence[int]) -> list[Array]:
    return [leffort.superpixels(image, count, threads=1) for count in counts]


def peer(image: Array, counts: Sequence[int]) -> list[Array]:
    return [fast_slic(image, count) for count in counts]


def scores(method: Method, cases: Sequence[Case], counts: Sequence[int]) -> Array:
    """For each count, the means of the error, the explained variance and the border found."""

    def score(case: Case) -> list[list[float]]:
        image, truth = case
        measured = (superpixel_measures(one, truth, image) for one in method(image, counts))
        return [[one.get(name, np.nan) for name in MEASURES] for one in measured]

    means = np.mean(map_all(score, cases), axis=0)
    return np.c_[1 - means[:, 0], means[:, 1:]]


def compare(title: str, method: Method, cases: Sequence[Case], counts: Sequence[int]) -> None:
    both = (scores(one, cases, counts) for one in (method, peer))
    for count, ours, its in zip(counts, *both, strict=True):
        cells = (
            f"{ours[0] / its[0]:.3f}",
            f"{ours[1] - its[1]:+.3f}",
            f"{ours[2]:.3f} / {its[2]:.3f}",
        )
        row(title, count, *("" if "nan" in cell else cell for cell in cells))


def mosaic(cases: Sequence[tuple[Array, Truth]]) -> tuple[Array, Truth]:
    """81 landscape photos, each with its first annotator."""
    wide = [case for case in cases if case[0].shape[0] < case[0].shape[1]][:81]

    def joined(tiles: list[Array]) -> Array:
        return np.vstack([np.hstack(tiles[start : start + 9]) for start in range(0, 81, 9)])

    labels = [truth.segmentations[0] + 1000 * index for index, (_, truth) in enumerate(wide)]
    return joined([image for image, _ in wide]), Truth.of(joined(labels))


def composites() -> list[tuple[Array, Truth]]:
    folder = SHARED / "composites"
    return [
        (leffort.read_image(path).copy(), Truth.of(folder / "labels" / f"{path.stem}.png"))
        for path in sorted((folder / "images").iterdir())
    ]


def enlarged_covering(cases: Sequence[tuple[Array, Truth]], factor: int) -> float:
    def default_cuts(image: Array) -> list[Array]:
        large = cv2.resize(image, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC)
        tree, centres = leffort.segment(large, threads=1), np.s_[factor // 2 :: factor]
        return [tree.cut(level=level)[centres, centres].copy() for level in np.arange(8, 16) / 20]

    results = map_all(default_cuts, [image for image, _ in cases])
    return evaluate(results, [truth for _, truth in cases]).summary["cover_ods"]


def race_on(title: str, images: Sequence[Array], count: int = 2000) -> None:
    methods = {"cut": cuts, "superpixels": even, "fast-slic": peer}
    runners = {name: partial(method, counts=[count]) for name, method in methods.items()}
    times = race(runners, [*images] * -(-7 // len(images)))
    ratios = (f"{times['fast-slic'] / times[name]:.2f}" for name in ("cut", "superpixels"))
    row(title, *(f"{1000 * taken:.3g}" for taken in times.values()), *ratios)


def main() -> None:
    bsds = list(zip(photos("test"), map(Truth.of, truth_paths("test")), strict=True))
    tiled, scenes, large = mosaic(bsds), composites(), large_photos()
    heading("2,000 regions", "`cut`, ms", "`superpixels`", "fast-slic", "Times as fast", "")
    race_on("BSDS, 0.15 MP", [image for image, _ in bsds[:30]])
    race_on("Composites' halves, 3 MP", [image[:, :1500].copy() for image, _ in scenes])
    race_on("Composites, 6 MP", [image for image, _ in scenes])
    race_on("Photos of 10 to 16 MP", [image for image in large if image.size > 3e7])
    race_on("The mosaic, 12.5 MP", [tiled[0]])

    heading(
        "Set",
        "Count",
        "Error, share of fast-slic's",
        "Explained variance, less its",
        "Border found",
    )
    compare("BSDS test", cuts, bsds, (200, 600, 1200, 5000))
    compare("BSDS test, `draft`", partial(cuts, preset="draft"), bsds, (200, 600))
    compare("BSDS test, `superpixels`", even, bsds, (200, 1200))
    compare("The mosaic", cuts, [tiled], (2000, 20_000))
    compare("Composites", cuts, scenes, (300, 2000))
    compare("Large photos", cuts, [(image, None) for image in large], (5000, 20_000))
    compare("Large photos, `superpixels`", even, [(image, None) for image in large], (5000,))

    heading("BSDS test", "Covering, ODS on eight levels")
    for factor in 1, 5:
        row(f"Enlarged {factor} times", f"{enlarged_covering(bsds, factor):.3f}")


if __name__ == "__main__":
    main()
