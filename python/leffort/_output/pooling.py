"""One value for each region, from values for each pixel."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import _core
from leffort._input.arrays import is_masked
from leffort._input.labels import ZERO, as_regions, integer_plane

_SUMMED_AS_THEY_ARE = [np.dtype(code) for code in ("u1", "i2", "u2", "i4", "i8", "f4", "f8")]


def pool(
    labels: ArrayLike,
    values: ArrayLike,
    how: Literal["mean", "majority"] = "mean",
    *,
    background: int | None = ZERO,
) -> NDArray[Any]:
    """Return each region's mean of the values, or its commonest class.

    Parameters
    ----------
    labels : integer or bool array of shape (height, width)
    values : array of shape (height, width) or (height, width, channels)
        What a masked array hides does not count; a region with nothing left is hidden too.
    how : {"mean", "majority"}
        "majority" takes a map of integer classes. Of two equals, the lower class wins.
    background : int or None
        The label that is no region.

    Returns
    -------
    pooled : ndarray of shape (regions,) or (regions, channels)
        A row for each label in use, ascending, as in `Hierarchy.graph`. So for a cut,
        `pooled[labels - 1]` spreads it over the pixels again.

    Examples
    --------
    >>> pool([[1, 1, 1, 2]], [[3, 3, 9, 7]]).tolist()
    [5.0, 7.0]
    >>> pool([[1, 1, 1, 2]], [[3, 3, 9, 7]], "majority").tolist()
    [3, 7]
    """
    if how not in ("mean", "majority"):
        raise ValueError(f"how must be 'mean' or 'majority', not {how!r}")
    (numbers, ids), array = as_regions(labels, background), np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"values must be real numbers, not {array.dtype}")
    if array.shape[:2] != numbers.shape:
        raise ValueError(
            f"values must have the labels' shape {numbers.shape}, with any channels last, "
            f"not {array.shape}"
        )
    reduce = _means if how == "mean" else _majorities
    if not is_masked(values):
        return reduce(numbers, array)
    hidden = np.ma.getmaskarray(np.asanyarray(values)).reshape(*numbers.shape, -1).any(2)
    shown = as_regions(np.where(hidden, 0, numbers), 0)
    found = reduce(shown.numbers, array)
    pooled = np.ma.MaskedArray(np.zeros((len(ids), *found.shape[1:]), found.dtype), mask=True)
    pooled[shown.labels - 1] = found
    return pooled


def _means(numbers: NDArray[np.int32], values: NDArray[Any]) -> NDArray[np.float64]:
    planes = np.moveaxis(values, (0, 1), (-2, -1))
    planar = planes.flags.c_contiguous  # As a view of a network's channels-first output is.
    kind = next((one for one in _SUMMED_AS_THEY_ARE if np.can_cast(values.dtype, one)), np.float64)
    packed = np.require(planes if planar else values, kind, ["C", "A"])
    means = _core.region_means(numbers, packed, math.prod(values.shape[2:]), planar)
    return means.reshape(-1, *values.shape[2:]) if means.size else np.empty((0, *values.shape[2:]))


def _majorities(numbers: NDArray[np.int32], classes: NDArray[Any]) -> NDArray[Any]:
    if classes.ndim == 2 and classes.dtype in (np.uint8, np.uint16):
        winners = _core.region_majorities(
            numbers, np.ascontiguousarray(classes), 256**classes.itemsize
        )
        return winners.astype(classes.dtype)
    ranks, names = as_regions(integer_plane("classes", classes), None)
    return names[_core.region_majorities(numbers, ranks, len(names) + 1) - 1].astype(classes.dtype)
