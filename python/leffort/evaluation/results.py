"""One image's machine result, in any of its forms, as a series of levels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from leffort._hierarchy import Hierarchy, load
from leffort._input.pixels import read_picture
from leffort.evaluation.labels import label_boundaries, read_label_png, read_mat, renumbered
from leffort.evaluation.suppression import suppress_non_maxima

ResultLike: TypeAlias = "Hierarchy | Path | str | NDArray[Any] | Sequence[NDArray[Any]]"
KINDS = ("edges", "labels", "mat", "tree")


@dataclass(frozen=True)
class Thresholded:
    """A soft edge map, or a hierarchy if it can also be cut into regions."""

    strength: NDArray[Any]
    cut: Callable[[float], NDArray[np.int32]] | None = None
    merge_levels: NDArray[Any] | None = None  # Sorted. Cuts between two of them are equal.

    @property
    def shape(self) -> tuple[int, ...]:
        return self.strength.shape


@dataclass(frozen=True)
class Segmentations:
    """Label images, each one level."""

    labels: list[NDArray[np.int32]]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.labels[0].shape

    def boundaries(self, index: int) -> NDArray[np.uint8]:
        return label_boundaries(self.labels[index])


Result: TypeAlias = Thresholded | Segmentations


def read_result(source: ResultLike, shape: tuple[int, ...], kind: str | None, nms: bool) -> Result:
    """`shape` is the truth's, which tells a contour map from an edge map."""
    result = _interpret(source, shape, kind)
    if result.shape != shape:
        raise ValueError(f"the result is for {result.shape} pixels, but the truth has {shape}")
    if not nms:
        return result
    if isinstance(result, Segmentations) or result.cut:
        raise ValueError("non-maximum suppression is for soft edge maps only")
    return Thresholded(suppress_non_maxima(result.strength))


def _interpret(source: ResultLike, shape: tuple[int, ...], kind: str | None) -> Result:
    if isinstance(source, str | Path):
        return _read_file(Path(source), shape, kind)
    if isinstance(source, Hierarchy):
        strength = source.ucm()[2::2, 2::2].astype(np.float64)
        return Thresholded(strength, lambda level: source.cut(level=level), source.levels)
    if not isinstance(source, np.ndarray) or source.ndim == 3:
        labels = [renumbered(one) for one in source]
        if len({one.shape for one in labels}) != 1:
            raise ValueError("a result's segmentations must be at least one, all of one size")
        return Segmentations(labels)
    if source.dtype in (np.uint8, bool) and kind not in ("edges", "labels"):
        raise ValueError(f"{source.dtype} could be edges or labels; say which with kind")
    if kind == "labels" or (kind != "edges" and source.dtype.kind != "f"):
        return Segmentations([renumbered(source)])
    if source.shape == (2 * shape[0] + 1, 2 * shape[1] + 1):
        return _contour_map(source)
    return Thresholded(_strengths(source))


def _read_file(path: Path, shape: tuple[int, ...], kind: str | None) -> Result:
    if path.suffix.lower() == ".leffort":
        return _interpret(load(path), shape, kind)
    if path.suffix.lower() == ".mat":
        content = read_mat(path)
        if ("ucm2" in content) == ("segs" in content):
            raise ValueError("expected either a ucm2 or a segs variable")
        if "ucm2" in content:
            return _contour_map(content["ucm2"])
        return _interpret(list(content["segs"].flat), shape, kind)
    if kind == "labels" or path.name.lower().endswith(".labels.png"):
        return Segmentations([read_label_png(path)])
    if kind != "edges":
        raise ValueError("a PNG could be edges or labels; say which with --kind")
    samples = read_picture(path).samples
    if (samples != samples[..., :1]).any():
        raise ValueError("an edge map must be gray, but this one is in colour")
    return Thresholded(_strengths(samples[..., 0]))


def _strengths(values: NDArray[Any]) -> NDArray[np.float64]:
    unit = np.iinfo(values.dtype).max if values.dtype.kind == "u" else 1
    strength = np.divide(values, unit, dtype=np.float64, order="C")
    if strength.ndim != 2 or not (strength.min() >= 0 and strength.max() <= 1):
        raise ValueError("boundary strengths must be a (height, width) array in 0..1")
    return strength


def _contour_map(values: NDArray[Any]) -> Thresholded:
    import cv2

    ucm = _strengths(np.asarray(values, np.float64))
    if not (ucm.shape[0] % 2 and ucm.shape[1] % 2) or ucm[1::2, 1::2].any():
        raise ValueError("ucm2 must be (2H+1) x (2W+1), with 0 in the cells that stand for pixels")

    def cut(level: float) -> NDArray[np.int32]:
        labels = cv2.connectedComponents((ucm <= level).view(np.uint8), connectivity=8)[1]
        return np.asarray(labels[1::2, 1::2], np.int32)

    return Thresholded(ucm[2::2, 2::2].copy(), cut, np.unique(ucm[ucm > 0]))
