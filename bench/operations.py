"""Times every public operation on small and large, plain and awkward images."""

from __future__ import annotations

import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from skimage import graph, measure

import leffort
from common import COMMAND, WALLPAPERS, Array, heading, race, row, run, seconds

SIZES = [(321, 481), (1000, 1500), (3000, 4000)]


def contents(height: int, width: int) -> dict[str, Array]:
    y, x = np.ogrid[:height, :width]
    return {
        "photo": cv2.resize(
            leffort.read_image(WALLPAPERS / "sunset_by_Aitzol_Berasategi.jpg"),
            (width, height),
            interpolation=cv2.INTER_AREA,
        ),
        "flat": np.full((height, width, 3), 99, np.uint8),
        "noise": np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8),
        "checkerboard": np.dstack([(y // 16 + x // 16) % 2 * 255] * 3).astype(np.uint8),
    }


def operations(image: Array, folder: Path) -> dict[str, Callable[[], object]]:
    tree = leffort.segment(image, threads=1)
    labels, file, stored = tree.cut(n_regions=1000), folder / "photo.jpg", folder / "tree.leffort"
    cv2.imwrite(str(file), image)
    edges = np.abs(np.gradient(image[..., 0] / np.float32(255), axis=1))
    segment = partial(leffort.segment, image, threads=1)

    def command(*arguments: object) -> object:
        with tempfile.TemporaryDirectory() as out:
            return run(*COMMAND, arguments[0], file, *arguments[1:], Path(out, "out"))

    return {
        "`segment`": segment,
        "`segment`, `paper`": partial(segment, "paper"),
        "`segment`, mask": partial(segment, mask=labels % 5 > 0),
        "`segment`, boundaries": partial(segment, boundaries=edges),
        "`superpixels`": partial(leffort.superpixels, image, 1000, threads=1),
        "`read_image`, JPEG": partial(leffort.read_image, file),
        "`read_image`, float": partial(leffort.read_image, image / np.float32(255)),
        "`cut`, 2,000 regions": partial(tree.cut, n_regions=2000),
        "`cut`, `min_area`": partial(tree.cut, level=0.1, min_area=100),
        "`ucm`": tree.ucm,
        "`save`": partial(tree.save, stored),
        "`load`": partial(leffort.load, stored),
        "`regions_at`": partial(tree.regions_at, 99, 99),
        "`select`": partial(tree.select, [(99, 99)], [(9, 9)]),
        "`graph`": partial(tree.graph, labels, image),
        "`polygons`": partial(leffort.polygons, labels),
        "`polygons`, simplified": partial(leffort.polygons, labels, simplify=1.5),
        "`to_geojson`": partial(leffort.to_geojson, labels),
        "`to_svg`": partial(leffort.to_svg, labels, image),
        "`to_coco`": partial(leffort.to_coco, labels),
        "`overlay`": partial(leffort.overlay, labels, image),
        "`mean_colors`": partial(leffort.mean_colors, labels, image),
        "`explorer_page`": partial(leffort.explorer_page, tree, image),
        "`estimate_difficulty`": partial(leffort.estimate_difficulty, image, threads=1),
        "`estimate_difficulty`, paper": partial(leffort.estimate_difficulty, image, "paper"),
        "`difficulty_map`": partial(leffort.difficulty_map, image, threads=1),
        "`leffort segment`": partial(command, "segment", "-o"),
        "`leffort view`": partial(command, "view", "-o"),
        "`leffort difficulty`": partial(command, "difficulty", "--csv"),
    }


def against_scikit_image(image: Array) -> None:
    tree = leffort.segment(image)
    runners: dict[str, Callable[[Array], object]] = {
        "graph": lambda labels: tree.graph(labels, image),
        "rag_mean_color": lambda labels: graph.rag_mean_color(image, labels),
        "polygons": leffort.polygons,
        "find_contours": lambda labels: [
            measure.find_contours(labels == one, 0.5) for one in range(1, 1001)
        ],
    }
    times = race(runners, [tree.cut(n_regions=1000)] * 3)
    heading("At 1,000 regions", "ms", "scikit-image", "ms", "Times as fast")
    for own, peer in (("graph", "rag_mean_color"), ("polygons", "find_contours")):
        row(
            f"`{own}`",
            f"{1000 * times[own]:.1f}",
            f"`{peer}`",
            f"{1000 * times[peer]:.0f}",
            f"{times[peer] / times[own]:.0f}",
        )


def main(folder: Path) -> None:
    cells = defaultdict(list)
    for size in SIZES:
        times: dict[str, dict[str, float]] = defaultdict(dict)
        for kind, image in contents(*size).items():
            for name, work in operations(image, folder).items():
                times[name][kind] = 1000 * min(seconds(work) for _ in range(2))
        for name, by_kind in times.items():
            worst = max(by_kind, key=by_kind.__getitem__)
            cells[name].append(f"{by_kind['photo']:.1f} / {by_kind[worst]:.1f} {worst[0]}")
    heading("ms: photo / worst", *(f"{width}x{height}" for height, width in SIZES))
    for name, values in cells.items():
        row(name, *values)
    against_scikit_image(contents(*SIZES[0])["photo"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
