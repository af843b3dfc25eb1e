"""Label images as the benchmark reads them: any numbers, and regions that may be in pieces."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort._input.decode import read_raster


def renumbered(labels: ArrayLike) -> NDArray[np.int32]:
    """The same partition, numbered from 0 with no gaps."""
    array = np.asarray(labels)
    if array.ndim != 2 or not array.size:
        raise ValueError(f"labels must have the shape (height, width), not {array.shape}")
    if array.dtype.kind == "f" and not (array == np.rint(array)).all():
        raise ValueError("labels must be whole numbers")
    if array.dtype.kind in "iu" and array.min() >= 0 and array.max() < 2**20:
        present = np.bincount(array.ravel("K").astype(np.intp)) > 0
        return np.ascontiguousarray((np.cumsum(present, dtype=np.int32) - 1).take(array))
    return np.unique(array, return_inverse=True)[1].reshape(array.shape).astype(np.int32, "C")


def label_boundaries(labels: NDArray[Any]) -> NDArray[np.uint8]:
    """Marks a pixel that differs from the one to its right, below it, or both."""
    marked = np.zeros(labels.shape, bool)
    marked[:, :-1] = labels[:, :-1] != labels[:, 1:]
    marked[:-1] |= labels[:-1] != labels[1:]
    marked[:-1, :-1] |= labels[:-1, :-1] != labels[1:, 1:]
    return marked.view(np.uint8)


def read_label_png(path: Path) -> NDArray[np.int32]:
    """Each gray value, palette entry or colour is one label."""
    raster = read_raster(path)
    planes = [*np.moveaxis(raster.bands, 2, 0), *([] if raster.alpha is None else [raster.alpha])]
    labels = renumbered(planes[0])
    for other in map(renumbered, planes[1:]):
        labels = renumbered(labels * np.int64(other.max() + 1) + other)
    return labels


def read_mat(path: Path) -> dict[str, Any]:
    import scipy.io

    with path.open("rb") as file:
        try:
            return dict(scipy.io.loadmat(file))
        except Exception as error:  # SciPy raises whatever its parser trips over.
            raise ValueError(f"{path}: not a readable MATLAB v5 to v7 file: {error}") from None
