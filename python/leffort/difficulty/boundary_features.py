"""A rehearsal of the benchmark: a classical detector, scored against the people whose boundaries
the network predicts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Maps = Sequence[NDArray[np.float32]]  # Boundary, support and embedding.

NAMES = ("rehearsed_f", "rehearsed_precision", "support_certainty", "boundary_certainty")
DEFAULT = NAMES[:1]  # The others help with scores of other methods, not with the classical ones.
DOUBT_RADIUS = 6  # In cells of the support.
THRESHOLDS = 128
TINY = 1e-3


def _soft_bins(low: int, high: int, count: int = 5) -> NDArray[np.float32]:
    """For each bin, its share of every byte value."""
    places = np.interp(np.arange(256), (low, high), (0, count - 1))
    return np.maximum(1 - np.abs(places - np.arange(count)[:, None]), 0).astype(np.float32)


LAB_BINS = (_soft_bins(0, 255), _soft_bins(96, 176), _soft_bins(96, 176))


def boundary_features(photo: NDArray[np.uint8], maps: Maps) -> dict[str, float]:
    support = maps[1]
    boundary = _halved(maps[0], support.shape)
    drawn = _crests(boundary, 0.05)
    # Training weighs boundaries fourfold; undone, this is the share of people who draw one.
    shares = boundary[drawn] / (4 - 3 * boundary[drawn])
    gradient = _histogram_gradient(_halved(photo, support.shape))
    f, precision = _best_threshold(gradient, support, drawn, shares)
    values = f, precision, _certainty(support), _certainty(shares)
    return dict(zip(NAMES, values, strict=True))


def local_doubt(maps: Maps) -> NDArray[np.float32]:
    """Highest where a boundary is as likely as not."""
    support = maps[1]
    return np.asarray(
        cv2.GaussianBlur(4 * support * (1 - support), (0, 0), DOUBT_RADIUS).clip(0, 1), np.float32
    )


def _histogram_gradient(photo: NDArray[np.uint8]) -> NDArray[Any]:
    """How fast the local Lab histograms change, which is the heart of the classical detectors."""
    squares: Any = 0
    for plane, bins in zip(
        cv2.split(cv2.cvtColor(photo, cv2.COLOR_RGB2Lab)), LAB_BINS, strict=True
    ):
        for table in bins:
            root = np.sqrt(cv2.pyrDown(cv2.LUT(plane, table)) + 0.1)
            squares += np.square(cv2.Sobel(root, -1, 1, 0)) + np.square(cv2.Sobel(root, -1, 0, 1))
    return np.asarray(cv2.pyrUp(np.sqrt(squares), dstsize=photo.shape[1::-1]))


def _best_threshold(
    gradient: NDArray[Any], support: NDArray[Any], drawn: NDArray[Any], shares: NDArray[Any]
) -> tuple[float, float]:
    """The expected F and precision of the gradient's crests. With nothing to find, both are 1."""
    found = _crests(gradient, 0.01)
    steps = (gradient * (THRESHOLDS / (gradient.max() + 0.01))).astype(np.uint8) * found
    nearby = cv2.dilate(steps, np.ones((3, 3), np.uint8))[drawn]

    def from_the_top(steps: NDArray[Any], weights: NDArray[Any] | None) -> NDArray[Any]:
        return TINY + np.bincount(steps, weights, THRESHOLDS)[:0:-1].cumsum()

    precision = from_the_top(steps[found], support[found]) / from_the_top(steps[found], None)
    recall = from_the_top(nearby, shares) / (TINY + shares.sum())
    f = 2 * precision * recall / (precision + recall)
    return float(f.max()), float(precision[f.argmax()])


def _crests(strength: NDArray[Any], floor: float) -> NDArray[np.bool_]:
    along = (cv2.dilate(strength, np.ones(line, np.uint8)) for line in ((1, 3), (3, 1)))
    return np.asarray(strength >= np.maximum(np.minimum(*along), floor))


def _halved(grid: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """At half size, linear interpolation is a mean of four."""
    return np.asarray(cv2.resize(grid, shape[::-1], interpolation=cv2.INTER_LINEAR))


def _certainty(chances: NDArray[Any]) -> float:
    return float(np.square(chances).sum() / (chances.sum() + TINY))
