"""Anyone's labels, numbered as the core takes them."""

from __future__ import annotations

import operator
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import _core
from leffort._input.arrays import is_masked


class _Unstated(int):
    """A default that can be told from the same number, given on purpose."""


ZERO = _Unstated(0)


class Regions(NamedTuple):
    numbers: NDArray[np.int32]
    """For each pixel, 0 for the background and otherwise its label's place in `labels`, from 1."""
    labels: NDArray[np.int64]
    """The caller's own, ascending."""


def as_regions(labels: ArrayLike, background: int | None) -> Regions:
    """Warns if a 0 is left out that may be the first of another library's superpixels.

    Public functions call it directly, so that the warning points at the user's line.
    """
    has_hidden = is_masked(labels)
    array = integer_plane("labels", np.ma.filled(labels, background or 0) if has_hidden else labels)
    if background is None and has_hidden:
        raise ValueError("masked labels need a background, which their hidden pixels then take")
    numbers, ids, has_background = _core.renumbered(
        array, None if background is None else operator.index(background)
    )
    # A masked array has said what it leaves out, and leffort's own 0 is always outside a mask.
    is_known = has_hidden or _core.made_here(np.asarray(labels))
    if background is ZERO and has_background and len(ids) > 1 and not is_known:
        warnings.warn(
            "the label 0 is taken for background and left out; pass background=None if it is a "
            "region, as in zero-based superpixels, or background=0 if this is right",
            stacklevel=3,
        )
    return Regions(array if numbers is None else numbers, ids)


def integer_plane(name: str, values: ArrayLike) -> NDArray[Any]:
    """Of 32 bits if its type fits them, and otherwise of 64."""
    array = np.asarray(values)
    if array.dtype.kind not in "biu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    if array.ndim != 2:
        raise ValueError(f"{name} must have the shape (height, width), not {array.shape}")
    _core.check_size(array.shape[1], array.shape[0])
    if not np.can_cast(array.dtype, np.int64) and array.max() >= 2**63:
        raise ValueError(f"{name} must lie under 2**63; view them as int64")
    return np.ascontiguousarray(array, np.int32 if np.can_cast(array.dtype, np.int32) else np.int64)
