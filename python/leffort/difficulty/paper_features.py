"""The 29 features of Liu, Xiong, Pulli and Shapiro (MLDM 2011), named by column and row."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._support.extras import needs_extra

LINES = ("De_left_slope", "De_left_intercept", "De_right_slope", "De_right_intercept")
NAMES = (
    *(f"A{row}" for row in "abcd"),
    *(f"B{row}_{channel}" for channel in "Lab" for row in "abcd"),
    *(f"C{row}" for row in "abcdf"),
    *(f"D{row}" for row in "abcd"),
    *LINES,
)
FINAL = ("Cb", *LINES, "Cf")


def paper_features(rgb: NDArray[np.uint8], wanted: Collection[str] = NAMES) -> dict[str, float]:
    """At least the wanted ones. A is gray, B is Lab, C is LBP and D is the log gradient."""
    with needs_extra("opencv", "measuring the paper's features"):
        import cv2

    gray = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)
    patterns = np.array(_core.pattern_counts(gray))
    features = (
        _rows("C{}", patterns) | {"Cf": patterns.max() / patterns.sum()} | _log_gradient(gray)
    )
    if any(name[0] in "AB" for name in wanted):
        planes: dict[str, Any] = {"A{}": gray}
        planes |= dict(
            zip(
                ("B{}_L", "B{}_a", "B{}_b"),
                cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab)),
                strict=True,
            )
        )
        for name, values in planes.items():
            features |= _rows(name, np.bincount(values.ravel(), minlength=256))
    return features


def _rows(name: str, counts: NDArray[Any]) -> dict[str, Any]:
    """The values' mean and variance, then the histogram's variance and entropy."""
    shares, values = counts / counts.sum(), np.arange(len(counts))
    mean = shares @ values
    rows = mean, shares @ (values - mean) ** 2, shares.var(), _entropy(shares)
    return {name.format(row): value for row, value in zip("abcd", rows, strict=True)}


def _entropy(heights: NDArray[Any]) -> float:
    shares = heights[heights > 0] / heights.sum()
    return float(-shares @ np.log(shares))


def _log_gradient(gray: NDArray[np.uint8]) -> dict[str, Any]:
    listed, mean, variance = _core.log_gradient(gray)
    counts, centres = np.array(listed), np.arange(-80, 81) / 10
    heights = np.log(np.maximum(counts, 1))
    lines = []
    for side in (centres <= 0, centres >= 0):
        used = side & (counts > 0)
        lines += list(
            np.polyfit(centres[used], heights[used], 1) if used.sum() > 1 else (0, heights[80])
        )
    rows = {"Da": mean, "Db": variance, "Dc": heights.var(), "Dd": _entropy(heights)}
    return rows | dict(zip(LINES, lines, strict=True))
