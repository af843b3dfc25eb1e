"""Evaluates a whole set of results, or one of leffort's own presets."""

from __future__ import annotations

import statistics
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from leffort._input.pixels import read_image
from leffort._segment import segment
from leffort._support.arguments import real, thread_count, whole
from leffort._support.files import PathLike
from leffort._support.parallel import map_all
from leffort.evaluation.folders import (
    Collection,
    check_paired,
    named_photos,
    named_results,
    named_truth,
)
from leffort.evaluation.results import Result, Segmentations, read_result
from leffort.evaluation.scoring import RADIUS, score_image
from leffort.evaluation.summary import Evaluation
from leffort.evaluation.truth import Truth

MOST_LEVELS = 10_000


def evaluate(
    results: Collection,
    truth: Collection,
    *,
    levels: int = 99,
    radius: float = RADIUS,
    kind: str | None = None,
    nms: bool = False,
    threads: int | None = None,
    progress: bool = False,
) -> Evaluation:
    """Score a method on a set of images.

    Parameters
    ----------
    results : folder, list or dict
        For each image a `Hierarchy`, a `ucm2` array, a float edge map, a label array, a list of
        label arrays, or a file.
    truth : folder, list or dict
        For each image a `Truth`, a label array, a list with one for each annotator, or a file.
    levels : int
        Hierarchies and edge maps are thresholded at k / (levels + 1).
    radius : float
        How far apart matched boundary pixels may be, as a share of the image's diagonal.
    kind : {"edges", "labels", "mat", "tree"}, optional
        What PNG files and uint8 arrays hold, or which of several files for an image to take.
    nms : bool
        Thin soft edge maps by non-maximum suppression first.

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
    sources, people = named_results(results, kind), named_truth(truth)
    check_paired(sources, people)

    def read(name: str) -> tuple[Result, Truth]:
        place = people[name]
        try:
            annotations = Truth.of(place)
            place = sources[name]
            return read_result(place, annotations.shape, kind, nms), annotations
        except ValueError as error:
            where = str(place) if isinstance(place, str | Path) else f"image {name}"
            raise ValueError(f"{where}: {str(error).removeprefix(f'{where}: ')}") from None

    forms = map_all(lambda name: _form(read(name)[0]), people, threads, "checking" * progress)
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


def _form(result: Result) -> str:
    if isinstance(result, Segmentations):
        return f"{len(result.labels)} segmentation(s)"
    return "a hierarchy" if result.cut else "an edge map"


def benchmark(
    bsds: PathLike,
    split: str = "test",
    preset: str = "fast",
    *,
    threads: int | None = None,
    progress: bool = False,
    **options: Any,
) -> Evaluation:
    """Segment, time and score one split of a folder that holds `images` and `groundTruth`.

    The protocol gains `seconds_per_image`, the median time of `segment(array).cut()` on one thread
    while `threads` photos are in hand. Other options are those of `evaluate`.
    """
    photos = named_photos(Path(bsds, "images", split))
    truth = named_truth(Path(bsds, "groundTruth", split))
    check_paired(photos, truth)
    segment(np.zeros((32, 32), np.uint8), preset, 1)  # Loads the network outside the timing.
    seconds = []

    def timed(photo: Path) -> object:
        image = read_image(photo)
        start = time.perf_counter()
        tree = segment(image, preset, 1)
        tree.cut()
        seconds.append(time.perf_counter() - start)
        return tree

    trees = dict(
        zip(photos, map_all(timed, photos.values(), threads, "segmenting" * progress), strict=True)
    )
    scored = evaluate(trees, truth, threads=threads, progress=progress, **options)
    run = {"split": split, "preset": str(preset), "threads": thread_count(threads)}
    timing = {"seconds_per_image": statistics.median(seconds)}
    return replace(scored, protocol=scored.protocol | run | timing)
