"""Scores one image at every level."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort.evaluation.labels import renumbered
from leffort.evaluation.results import Result, Segmentations, Thresholded
from leffort.evaluation.truth import Truth

RADIUS = 0.0075  # Of the image's diagonal.
REGION_COLUMNS = ("cover", "reverse_cover", "pri", "voi", "fop_p", "fop_r")


@dataclass(frozen=True)
class ImageScores:
    annotators: int
    levels: NDArray[Any]
    counts: NDArray[Any]
    """(levels, 4): the benchmark's cntR, sumR, cntP and sumP."""
    regions: NDArray[Any] | None = None
    """(levels, 6), as in REGION_COLUMNS; None for an edge map."""
    best_cover: float = math.nan


def score_image(
    result: Result, truth: Truth, thresholds: NDArray[Any], radius: float
) -> ImageScores:
    scorer = _core.BoundaryScorer(truth.boundaries, radius * math.hypot(*truth.shape))
    if isinstance(result, Segmentations):
        levels = np.arange(1, len(result.labels) + 1)
        counts = np.array([scorer.score(result.boundaries(int(level) - 1)) for level in levels])
        scores = [score_labels(labels, truth) for labels in result.labels]
    else:
        levels = thresholds
        counts = _count_thresholds(scorer, result.strength, thresholds)
        if result.cut is None:
            return ImageScores(len(truth.boundaries), levels, counts)
        scores = _score_cuts(result, truth, thresholds)
    rows, covered = zip(*scores, strict=True)
    best_cover = np.max(covered, axis=0).sum()
    return ImageScores(len(truth.boundaries), levels, counts, np.array(rows), best_cover)


def score_labels(labels: NDArray[np.int32], truth: Truth) -> tuple[Sequence[float], NDArray[Any]]:
    """Objects and parts count each connected piece; the other measures take labels as they are."""
    pieces, label_of = _core.separate_pieces(labels + 1)
    scorer = _core.RegionScorer(pieces - 1, truth.segmentations)
    as_stored, covered = scorer.score(label_of[1:] - 1)
    in_pieces, _ = scorer.score(np.arange(len(label_of) - 1, dtype=np.int32))
    return (*as_stored[:4], *in_pieces[4:]), covered


def _once_each(keys: NDArray[Any], score: Callable[[int], Any]) -> list[Any]:
    """Scores the levels from coarse to fine, skipping those whose key has been seen."""
    distinct, first, places = np.unique(keys, return_index=True, return_inverse=True)
    scores = {place: score(first[place]) for place in reversed(range(len(distinct)))}
    return [scores[place] for place in places]


def _count_thresholds(
    scorer: _core.BoundaryScorer, strength: NDArray[Any], thresholds: NDArray[Any]
) -> NDArray[Any]:
    passed = np.searchsorted(thresholds, strength, side="right")
    hidden = np.cumsum(np.bincount(passed.ravel(), minlength=len(thresholds)))[: len(thresholds)]
    passed = passed.astype(np.min_scalar_type(len(thresholds)))
    return np.array(_once_each(hidden, lambda i: scorer.score((passed > int(i)).view(np.uint8))))


def _score_cuts(result: Thresholded, truth: Truth, thresholds: NDArray[Any]) -> list[Any]:
    cut, merge_levels = result.cut, result.merge_levels
    assert cut is not None and merge_levels is not None
    atoms = renumbered(cut(thresholds[0]))
    inside = np.empty(atoms.max() + 1, np.intp)  # A pixel of each atom.
    inside[atoms.ravel()] = np.arange(atoms.size)
    pixels = np.unravel_index(inside, atoms.shape)
    scorer = _core.RegionScorer(atoms, truth.segmentations)

    def score(index: int) -> Any:
        return scorer.score(renumbered(cut(thresholds[index])[pixels][None])[0])

    return _once_each(np.searchsorted(merge_levels, thresholds, side="right"), score)
