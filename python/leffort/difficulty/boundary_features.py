"""A rehearsal of the benchmark: a classical detector, scored against the people whose boundaries
the network predicts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import _core

Maps = Sequence[NDArray[np.float32]]  # Boundary, support and embedding.

NAMES = ("rehearsed_f", "rehearsed_precision", "support_certainty", "boundary_certainty")
DEFAULT = NAMES[:1]  # The others help with scores of other methods, not with the classical ones.
DOUBT_RADIUS = 6  # In cells of the support.
THRESHOLDS = 128
TINY = 1e-3


def boundary_features(photo: NDArray[np.uint8], maps: Maps) -> dict[str, float]:
    support = maps[1]
    boundary = _core.resized_map(maps[0], *support.shape[::-1])
    drawn = _crests(boundary, 0.05)
    # Training weighs boundaries fourfold; undone, this is the share of people who draw one.
    strengths = boundary.take(drawn)
    shares = strengths / (4 - 3 * strengths)
    gradient = _core.histogram_gradient(photo, *support.shape[::-1])
    f, precision = _best_threshold(gradient, support, drawn, shares)
    values = f, precision, _certainty(support), _certainty(shares)
    return dict(zip(NAMES, values, strict=True))


def local_doubt(maps: Maps) -> NDArray[np.float32]:
    """Highest where a boundary is as likely as not."""
    support = maps[1]
    return _core.blurred_map(4 * support * (1 - support), DOUBT_RADIUS)


def _best_threshold(
    gradient: NDArray[Any], support: NDArray[Any], drawn: NDArray[Any], shares: NDArray[Any]
) -> tuple[float, float]:
    """The expected F and precision of the gradient's crests. With nothing to find, both are 1."""
    found = _crests(gradient, 0.01)
    found_steps = (gradient.take(found) * (THRESHOLDS / (gradient.max() + 0.01))).astype(np.uint8)
    steps = np.zeros(gradient.shape, np.uint8)
    steps.put(found, found_steps)
    nearby = _largest_of_three(_largest_of_three(steps).T).T.take(drawn)

    def from_the_top(steps: NDArray[Any], weights: NDArray[Any] | None) -> NDArray[Any]:
        return TINY + np.bincount(steps, weights, THRESHOLDS)[:0:-1].cumsum()

    precision = from_the_top(found_steps, support.take(found)) / from_the_top(found_steps, None)
    recall = from_the_top(nearby, shares) / (TINY + shares.sum())
    f = 2 * precision * recall / (precision + recall)
    return float(f.max()), float(precision[f.argmax()])


def _crests(strength: NDArray[Any], floor: float) -> NDArray[np.intp]:
    """As indices of the flattened grid."""
    along = np.minimum(_largest_of_three(strength), _largest_of_three(strength.T).T)
    return np.flatnonzero(strength >= np.maximum(along, floor))


def _largest_of_three(grid: NDArray[Any]) -> NDArray[Any]:
    """Of each value and those above and below it."""
    largest = grid.copy("K")
    np.maximum(grid[1:], grid[:-1], out=largest[1:])
    np.maximum(largest[:-1], grid[1:], out=largest[:-1])
    return largest


def _certainty(chances: NDArray[Any]) -> float:
    return float(np.square(chances).sum() / (chances.sum() + TINY))
