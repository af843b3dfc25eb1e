"""Evaluates a whole set of results, or one of leffort's own presets."""

from __future__ import annotations

import glob
import statistics
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from leffort._input.pixels import read_picture
from leffort._input.raster import Bands
from leffort._segment import segment
from leffort._support.arguments import real, thread_count, whole
from leffort._support.files import PathLike
from leffort._support.parallel import map_all
from leffort.evaluation.drawings import POLARITIES
from leffort.evaluation.folders import (
    Collection,
    check_paired,
    named_photos,
    named_results,
    named_truth,
    naming,
    photos_for,
)
from leffort.evaluation.results import Edges, Result, Segmentations, read_result
from leffort.evaluation.scoring import score_image
from leffort.evaluation.summary import Evaluation
from leffort.evaluation.truth import RADIUS, Truth, read_truth

MOST_LEVELS = 10_000


def evaluate(
    results: Collection,
    truth: Collection,
    *,
    levels: int = 99,
    radius: float = RADIUS,
    kind: str | None = None,
    nms: bool = False,
    polarity: str | None = None,
    truth_kind: str | None = None,
    void: int | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Evaluation:
    """Score a method on a set of images.

    Parameters
    ----------
    results : folder, list or dict
        For each image a `Hierarchy`, a `ucm2` array, a float edge map, a label array, a list of
        label arrays, or a file.
    truth : folder, list, dict, or COCO panoptic or instance file
        For each image a `Truth`, a label array, a list with one for each annotator, or a file.
    levels : int
        Hierarchies and edge maps are thresholded at k / (levels + 1).
    radius : float
        How far apart matched boundary pixels may be, as a share of the image's diagonal.
    kind : {"edges", "labels", "mat", "tree"}, optional
        What PNG files and uint8 arrays hold, or which of several files for an image to take.
    nms : bool
        Thin soft edge maps by non-maximum suppression first.
    polarity : {"bright", "dark"}, optional
        Which pixels of an edge map are the edges. Needed if it is mostly bright.
    truth_kind : {"labels", "edges"}, optional
        Needed if the truth is thin strokes on one ground. Edges get boundary measures only.
    void : int, optional
        The truth's label for pixels that count for nothing, such as 255.

    Examples
    --------
    >>> halves = np.repeat([[1, 2]], 20, axis=1).repeat(30, axis=0)
    >>> evaluate([halves], [halves]).summary["fb_ods"]
    1.0
    """
    if not 1 <= whole("levels", levels) <= MOST_LEVELS:
        raise ValueError(f"levels must be from 1 to {MOST_LEVELS}, not {levels}")
    if not 0 <= real("radius", radius) <= 0.1:
        raise ValueError(f"radius is a share of the diagonal, from 0 to 0.1, not {radius}")
    if polarity not in (None, *POLARITIES):
        raise ValueError(f"polarity must be bright or dark, not {polarity!r}")
    sources, people = named_results(results, kind), named_truth(truth)
    check_paired(sources, people)

    def read(name: str) -> tuple[Result, Truth]:
        with naming(name, people[name]):
            annotations = read_truth(people[name], truth_kind, void)
        with naming(name, sources[name]):
            return read_result(sources[name], annotations.shape, kind, nms, polarity), annotations

    forms = map_all(lambda name: _form(*read(name)), people, threads, "checking" * progress)
    for name, form in zip(people, forms, strict=True):
        if form != forms[0]:
            raise ValueError(
                f"results differ in form: {next(iter(people))} is {forms[0]}, {name} is {form}"
            )

    thresholds = np.arange(1, levels + 1) / (levels + 1)
    scores = map_all(
        lambda name: score_image(*read(name), thresholds, radius),
        people,
        threads,
        "scoring" * progress,
    )
    protocol = {
        "images": len(scores),
        "results": forms[0],
        "levels": len(scores[0].levels),
        "radius": radius,
        "nms": nms,
        "thinning": "Guo-Hall",
        "matching": "exact: most pairs, then least total distance",
    }
    return Evaluation(dict(zip(people, scores, strict=True)), protocol)


def _form(result: Result, truth: Truth) -> str:
    against = "" if truth.segmentations else " against drawn edges"
    if isinstance(result, Segmentations):
        return f"{len(result.labels)} segmentation(s){against}"
    return ("an edge map" if isinstance(result, Edges) else "a hierarchy") + against


def locate(data: PathLike, split: str, truth: PathLike | None = None) -> tuple[Path, Path]:
    """The folder of photos and the truth, in BSDS500's layout or COCO's."""
    root = Path(data)
    if truth is not None:
        return root, Path(truth)
    if not (root / "groundTruth").is_dir():
        for kind, place in product(("panoptic", "instances"), (root, root / "annotations")):
            for file in sorted(place.glob(f"{kind}_{glob.escape(split)}*.json"))[-1:]:
                name = file.stem.removeprefix(f"{kind}_")
                return root / name if (root / name).is_dir() else root / "images" / name, file
        raise ValueError(
            f"{root} holds neither groundTruth nor a COCO file for the split {split}; "
            "choose with --split, or name the truth with --truth"
        )
    return root / "images" / split, root / "groundTruth" / split


def benchmark(
    bsds: PathLike,
    split: str = "test",
    preset: str = "fast",
    *,
    truth: PathLike | None = None,
    bands: Bands = None,
    page: int | None = None,
    threads: int | None = None,
    progress: bool = False,
    **options: Any,
) -> Evaluation:
    """Segment, time and score one split of a folder that is laid out as BSDS500 or COCO is.

    With `truth`, which is anything that `evaluate` takes, the folder holds the photos themselves.
    The protocol gains `seconds_per_image`, the median time of `segment(array).cut()` on one thread
    while `threads` photos are in hand. Other options are those of `read_image` and `evaluate`.
    """
    folder, place = locate(bsds, split, truth)
    people = named_truth(place)
    photos = named_photos(folder)
    if place.is_dir():  # A COCO file may describe only some of a folder's photos.
        check_paired(photos, people)
    photos = photos_for(photos, people)
    segment(np.zeros((32, 32), np.uint8), preset, 1)  # Loads the network outside the timing.
    seconds = []

    def timed(photo: Path) -> object:
        image = read_picture(photo, bands=bands, page=page)
        start = time.perf_counter()
        tree = segment(image, preset, 1)
        tree.cut()
        seconds.append(time.perf_counter() - start)
        return tree

    trees = dict(
        zip(photos, map_all(timed, photos.values(), threads, "segmenting" * progress), strict=True)
    )
    scored = evaluate(trees, people, threads=threads, progress=progress, **options)
    run = {"preset": str(preset), "threads": thread_count(threads)}
    timing = {"seconds_per_image": statistics.median(seconds)}
    protocol = scored.protocol | ({} if truth else {"split": split}) | run | timing
    return replace(scored, protocol=protocol)
