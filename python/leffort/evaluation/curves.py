"""The benchmark's rules for reading figures off a precision-recall curve."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> NDArray[Any]:
    """0 where the denominator is."""
    return np.asarray(numerator) / np.where(np.equal(denominator, 0), 1, denominator)


def f_measure(recall: NDArray[Any], precision: NDArray[Any]) -> NDArray[Any]:
    return ratio(2 * precision * recall, precision + recall)


def recall_precision(counts: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    return ratio(counts[..., 0], counts[..., 1]), ratio(counts[..., 2], counts[..., 3])


def best_point(levels: NDArray[Any], counts: NDArray[Any]) -> tuple[float, float, float, float]:
    """Level, recall, precision and F at the first largest F, interpolating between levels."""
    curve = np.array([levels, *recall_precision(counts)])
    share = np.linspace(0, 1, 100)
    between = curve[:, 1:, None] * share + curve[:, :-1, None] * (1 - share)
    level, recall, precision = np.c_[curve[:, :1], between.reshape(3, -1)]
    f = f_measure(recall, precision)
    best = f.argmax()
    return level[best], recall[best], precision[best], f[best]


def precision_at(recalls: ArrayLike, recall: NDArray[Any], precision: NDArray[Any]) -> NDArray[Any]:
    """NaN outside the range of recall that the curve reaches."""
    distinct, first = np.unique(recall, return_index=True)
    return np.interp(np.asarray(recalls), distinct, precision[first], left=np.nan, right=np.nan)


def average_precision(recall: NDArray[Any], precision: NDArray[Any]) -> float:
    if len(np.unique(recall)) < 2:
        return 0.0
    return float(np.nansum(precision_at(np.arange(101) / 100, recall, precision)) / 100)
