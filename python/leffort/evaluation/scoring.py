"""Scores one image at every level."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort.evaluation.labels import renumbered, run_starts
from leffort.evaluation.objects import COUNTS, best_regions
from leffort.evaluation.results import Edges, Nested, Result, Segmentations
from leffort.evaluation.truth import Truth

REGION_COLUMNS = ("cover", "reverse_cover", "pri", "voi", "fop_p", "fop_r")


@dataclass(frozen=True)
class ImageScores:
    annotators: int
    levels: NDArray[Any]
    counts: NDArray[Any]
    """(levels, 4): the benchmark's cntR, sumR, cntP and sumP."""
    regions: NDArray[Any] | None = None
    """(levels, 6), as in REGION_COLUMNS; None if the result or the truth has only edges."""
    best_cover: float = math.nan
    objects: dict[str, NDArray[Any]] | None = None


def score_image(
    result: Result, truth: Truth, thresholds: NDArray[Any], radius: float
) -> ImageScores:
    count_matches, annotators = boundary_counter(truth, radius), len(truth.boundaries)
    if isinstance(result, Segmentations):
        levels = np.arange(1, len(result.labels) + 1)
        counts = np.array([count_matches(result.boundaries(int(level) - 1)) for level in levels])
    else:
        levels = thresholds
        counts = _count_thresholds(count_matches, result.strength, thresholds)
    if isinstance(result, Edges) or not truth.segmentations:
        return ImageScores(annotators, levels, counts)
    cuts: Iterable[NDArray[np.int32]]
    if isinstance(result, Segmentations):
        scores, cuts = [score_labels(labels, truth) for labels in result.labels], result.labels
    else:
        scores, cuts = _score_cuts(result, truth, thresholds), result.cuts_into(COUNTS)
    rows, covered = zip(*scores, strict=True)
    objects = best_regions(cuts, truth) if truth.objects else None
    best_cover = np.max(covered, axis=0).sum()
    return ImageScores(annotators, levels, counts, np.array(rows), best_cover, objects)


def boundary_counter(truth: Truth, radius: float) -> Callable[[NDArray[np.uint8]], Sequence[int]]:
    """Gives the four counts of one boundary map after another."""
    scorer = _core.BoundaryScorer(truth.boundaries, radius * math.hypot(*truth.shape))
    judged = truth.judged
    return scorer.score if judged is None else lambda lines: scorer.score(lines & judged)


def region_scorer(atoms: NDArray[np.int32], truth: Truth) -> Callable[[NDArray[np.int32]], Any]:
    """Scores any grouping of the atoms, given as each atom's region."""
    if truth.valid is None:
        return _core.RegionScorer(atoms, truth.segmentations).score
    counted = truth.counted(atoms)
    kept = np.flatnonzero(np.bincount(counted[0]))
    scorer = _core.RegionScorer(renumbered(counted), truth.counted_segmentations)
    return lambda region_of: scorer.score(renumbered(region_of[None, kept])[0])


def score_labels(labels: NDArray[np.int32], truth: Truth) -> tuple[Sequence[float], NDArray[Any]]:
    """Objects and parts count each connected piece; the other measures take labels as they are."""
    pieces, label_of = _core.separate_pieces(labels + 1)
    score = region_scorer(pieces - 1, truth)
    as_stored, covered = score(label_of[1:] - 1)
    in_pieces, _ = score(np.arange(len(label_of) - 1, dtype=np.int32))
    return (*as_stored[:4], *in_pieces[4:]), covered


def _once_each(keys: NDArray[Any], score: Callable[[int], Any]) -> list[Any]:
    """Scores the levels from coarse to fine, skipping those whose key has been seen."""
    distinct, first, places = np.unique(keys, return_index=True, return_inverse=True)
    scores = {place: score(first[place]) for place in reversed(range(len(distinct)))}
    return [scores[place] for place in places]


def _count_thresholds(
    count: Callable[[NDArray[np.uint8]], Any], strength: NDArray[Any], thresholds: NDArray[Any]
) -> NDArray[Any]:
    passed = np.searchsorted(thresholds, strength, side="right")
    hidden = np.cumsum(np.bincount(passed.ravel(), minlength=len(thresholds)))[: len(thresholds)]
    passed = passed.astype(np.min_scalar_type(len(thresholds)))
    return np.array(_once_each(hidden, lambda i: count((passed > int(i)).view(np.uint8))))


def _score_cuts(result: Nested, truth: Truth, thresholds: NDArray[Any]) -> list[Any]:
    atoms = renumbered(result.cut(thresholds[0]))
    starts = run_starts(atoms)
    inside = np.empty(atoms.max() + 1, np.intp)  # A pixel of each atom.
    inside[atoms.ravel()[starts]] = starts
    score_grouping = region_scorer(atoms, truth)

    def score(index: int) -> Any:
        return score_grouping(renumbered(result.cut(thresholds[index]).ravel()[None, inside])[0])

    return _once_each(np.searchsorted(result.merge_levels, thresholds, side="right"), score)
