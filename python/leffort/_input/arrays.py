"""Masks, maps and points, checked and in the types that the core takes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def is_masked(values: object) -> bool:
    """Whether a masked array hides anything. A plain one is spared the 5 ms of loading `np.ma`."""
    return type(values) is not np.ndarray and np.ma.is_masked(values)


def plane(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """Numbers with one value for each pixel of an image of this shape."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be an array of numbers, not of {array.dtype}")
    if array.shape != shape[:2]:
        raise ValueError(f"{name} must have the image's shape {shape[:2]}, not {array.shape}")
    return array


def as_mask(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    array = plane(name, values, shape)
    if array.dtype.kind == "f" and not np.isin(array, (0, 1)).all():
        raise ValueError(f"{name} holds values other than 0 and 1; threshold it, as in mask > 0.5")
    return np.not_equal(array, 0, order="C").view(np.uint8)


def as_strengths(
    values: ArrayLike, shape: tuple[int, ...], mask: NDArray[np.uint8] | None
) -> NDArray[np.float32]:
    """A boundary map, with 0 outside the mask. Zeros and ones mean the same in every type."""
    array = plane("boundaries", values, shape)
    if mask is not None:
        array = np.where(mask, array, np.zeros((), array.dtype))
    if array.dtype.kind == "u" and array.itemsize <= 2 and array.max() > 1:
        array = np.divide(array, np.iinfo(array.dtype).max, dtype=np.float32)
    return np.ascontiguousarray(array, np.float32)


def as_points(name: str, values: ArrayLike) -> NDArray[np.int32]:
    array = np.asarray(values)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be (x, y) pairs of numbers, not of {array.dtype}")
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] != 2):
        raise ValueError(f"{name} must be (x, y) pairs, of shape (n, 2), not {array.shape}")
    if not ((np.abs(array.astype(float)) < 2**30) & (array == np.floor(array))).all():
        raise ValueError(f"{name} must be whole numbers of pixels; round them")
    return np.ascontiguousarray(array.reshape(-1, 2), np.int32)


def as_pixels(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.int32]:
    """The nearest pixels. Viewers put the image's far edge half a pixel or one past the last."""
    array = np.asarray(values)
    if array.dtype.kind == "f" and array.shape[-1:] == (2,):
        if not np.isfinite(array).all():
            raise ValueError(f"{name} holds NaN or infinity")
        size = np.array(shape[1::-1])
        array = np.floor(array + 0.5) - ((array >= size - 0.5) & (array < size))
    return as_points(name, array)


def as_box(values: ArrayLike) -> list[int]:
    array = np.asarray(values)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"box must be four numbers, not of {array.dtype}")
    if array.size != 4 or not (np.abs(array.astype(float)) < 2**30).all():
        raise ValueError(f"box must be four finite numbers, x0, y0, x1, y1, not {array.tolist()}")
    return [int(side) for side in np.floor(array.ravel() + 0.5)]
