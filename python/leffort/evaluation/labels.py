"""Label images as the benchmark reads them: any numbers, and regions that may be in pieces."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort._input.decode import read_raster
from leffort._support.extras import needs_extra


def run_starts(*images: NDArray[Any]) -> NDArray[np.intp]:
    """The raster indices at which any of the images changes, and 0."""
    changes = np.zeros(images[0].size, bool)
    changes[0] = True
    for flat in map(np.ravel, images):
        changes[1:] |= flat[1:] != flat[:-1]
    return np.flatnonzero(changes)


def renumbered(labels: ArrayLike) -> NDArray[np.int32]:
    """The same partition, numbered from 0 with no gaps, in the same order."""
    array = np.ascontiguousarray(labels)
    if array.ndim != 2 or not array.size:
        raise ValueError(f"labels must have the shape (height, width), not {array.shape}")
    starts = run_starts(array)
    values = array.ravel()[starts]
    if array.dtype.kind == "f" and not (values == np.rint(values)).all():
        raise ValueError("labels must be whole numbers")
    if array.dtype.kind in "iu" and values.min() >= 0 and values.max() < 2**22:
        numbers = (np.cumsum(np.bincount(values.astype(np.intp)) > 0) - 1).take(values)
    else:
        numbers = np.unique(values, return_inverse=True)[1]
    lengths = np.diff(starts, append=array.size)
    return np.repeat(numbers.astype(np.int32), lengths).reshape(array.shape)


def overlaps(
    first: NDArray[Any], second: NDArray[Any]
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
    """Each pair of labels that meet, in rising order, and the pixels that they share."""
    starts = run_starts(first, second)
    lengths = np.diff(starts, append=first.size)
    first, second = first.ravel()[starts], second.ravel()[starts]
    count = int(second.max()) + 1
    pairs, places = np.unique(first.astype(np.int64) * count + second, return_inverse=True)
    return pairs // count, pairs % count, np.bincount(places, lengths).astype(np.float64)


def label_boundaries(labels: NDArray[Any], *, diagonal: bool = True) -> NDArray[np.uint8]:
    """Marks a pixel that differs from the one to its right, below it or, as BSDS has it, both."""
    marked = np.zeros(labels.shape, bool)
    marked[:, :-1] = labels[:, :-1] != labels[:, 1:]
    marked[:-1] |= labels[:-1] != labels[1:]
    if diagonal:
        marked[:-1, :-1] |= labels[:-1, :-1] != labels[1:, 1:]
    return marked.view(np.uint8)


def read_values(path: Path) -> NDArray[Any]:
    """A label file's own numbers: gray values, palette entries, or colours as COCO packs them.

    That is red + 256 green + 256² blue, with 65,536 in place of 256 for 16 bits. What is fully
    transparent is -1, whatever colour it hides.
    """
    if path.suffix.lower() in (".npy", ".csv"):
        return read_table(path)
    raster = read_raster(path)
    bands, alpha = raster.bands, raster.alpha
    values = bands[..., 0]
    if (bands[..., 1:] != bands[..., :1]).any():
        if bands.dtype.kind != "u" or bands.itemsize > 2:
            raise ValueError(f"{path}: labels in colour must have 8 or 16 bits a channel")
        values = packed_colors(bands)
    # Some tools keep labels in the alpha channel itself.
    if alpha is not None and alpha.min() < alpha.max():
        opacity = renumbered(alpha).astype(np.int64)
        step = 2 ** (8 * bands.itemsize * bands.shape[2]) if alpha.min() or opacity.max() > 1 else 0
        if step >= 2**47:
            values, step = renumbered(values), values.size
        values = np.where(alpha == 0, -1, values + (opacity.max() - opacity) * step)
    return values


def packed_colors(bands: NDArray[Any]) -> NDArray[np.int64]:
    values = bands[..., 0].astype(np.int64)
    for place in range(1, bands.shape[2]):
        values |= bands[..., place].astype(np.int64) << 8 * bands.itemsize * place
    return values


def read_table(path: Path) -> NDArray[Any]:
    try:
        if path.suffix.lower() == ".npy":
            return np.asarray(np.load(path))
        return np.loadtxt(path, np.int64, delimiter=",", ndmin=2, encoding="utf-8-sig")
    except (ValueError, EOFError) as error:
        raise ValueError(f"{path}: not a plain array of numbers: {error}") from None


def read_mat(path: Path) -> dict[str, Any]:
    with needs_extra("study", "reading MATLAB files"):
        import scipy.io

    with path.open("rb") as file:
        try:
            return dict(scipy.io.loadmat(file))
        except Exception as error:  # SciPy raises whatever its parser trips over.
            raise ValueError(f"{path}: not a readable MATLAB v5 to v7 file: {error}") from None
