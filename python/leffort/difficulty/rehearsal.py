"""A rehearsal of the benchmark: a classical detector, scored against the people whose boundaries
a network predicts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import _core

Maps = Sequence[NDArray[np.float32]]  # A network's boundary and support, and perhaps more.

THRESHOLDS = 128
TINY = 1e-3


class Drawing:
    """The boundaries that people are expected to draw, on the support's grid."""

    def __init__(self, maps: Maps) -> None:
        self.support = maps[1]
        self.size = self.support.shape[::-1]
        self.boundary = _core.resized_map(maps[0], *self.size)
        self.cells = _crests(self.boundary, 0.05)
        self.strengths = self.boundary.take(self.cells)
        # Training weighs boundaries fourfold; undone, this is the share of people who draw one.
        self.shares = self.strengths / (4 - 3 * self.strengths)


class Detections:
    """A gradient's crests, ready to be scored at every threshold."""

    def __init__(self, gradient: NDArray[Any], drawing: Drawing) -> None:
        self._cells = _crests(gradient, 0.01)
        scale = THRESHOLDS / (gradient.max() + 0.01)
        self._steps = (gradient.take(self._cells) * scale).astype(np.uint8)
        grid = np.zeros(gradient.shape, np.uint8)
        grid.put(self._cells, self._steps)
        self._steps_near_drawing = largest_nearby(grid).take(drawing.cells)
        self._counts = _from_the_top(self._steps, None)

    def best_point(self, chances: NDArray[Any], weights: NDArray[Any]) -> tuple[float, float]:
        """The largest expected F, and its precision. With nothing to find, both are 1.

        `chances` is a grid of how likely a detection is to be right, and `weights` says how much
        each of the drawing's cells counts.
        """
        precision = _from_the_top(self._steps, chances.take(self._cells)) / self._counts
        recall = _from_the_top(self._steps_near_drawing, weights) / (TINY + weights.sum())
        f = 2 * precision * recall / (precision + recall)
        return float(f.max()), float(precision[f.argmax()])


def largest_nearby(grid: NDArray[Any]) -> NDArray[Any]:
    """Of each value and the eight around it."""
    return _largest_of_three(_largest_of_three(grid).T).T


def _from_the_top(steps: NDArray[Any], weights: NDArray[Any] | None) -> NDArray[Any]:
    return TINY + np.bincount(steps, weights, THRESHOLDS)[:0:-1].cumsum()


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
