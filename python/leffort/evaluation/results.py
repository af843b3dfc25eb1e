"""One image's machine result, in any of its forms, as a series of levels."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._hierarchy import Hierarchy, load
from leffort.evaluation.drawings import edge_strengths, may_be_lines, read_edges, unit_strengths
from leffort.evaluation.labels import (
    label_boundaries,
    read_mat,
    read_table,
    read_values,
    renumbered,
)
from leffort.evaluation.suppression import suppress_non_maxima

ResultLike: TypeAlias = "Hierarchy | Path | str | NDArray[Any] | Sequence[NDArray[Any]]"


@dataclass(frozen=True)
class Edges:
    """A soft edge map."""

    strength: NDArray[Any]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.strength.shape


@dataclass(frozen=True)
class Tree:
    hierarchy: Hierarchy

    @property
    def shape(self) -> tuple[int, ...]:
        return self.hierarchy.shape

    @property
    def strength(self) -> NDArray[Any]:
        return self.hierarchy.ucm()[2::2, 2::2].astype(np.float64)

    @property
    def merge_levels(self) -> NDArray[Any]:
        """Sorted. Cuts between two of them are equal."""
        return self.hierarchy.levels

    def cut(self, level: float) -> NDArray[np.int32]:
        return self.hierarchy.cut(level=level)

    def cuts_into(self, counts: Sequence[int]) -> Iterator[NDArray[np.int32]]:
        """Or into as many regions as the image and its mask allow."""
        parents = self.hierarchy.parents
        fewest = int(np.count_nonzero(parents == np.arange(len(parents))))
        most = self.hierarchy.n_atoms
        if max(counts) > most:
            most = int(np.count_nonzero(self.hierarchy.atoms))
        return (self.hierarchy.cut(n_regions=min(max(count, fewest), most)) for count in counts)


@dataclass(frozen=True)
class ContourMap:
    """BSDS's `ucm2`, with what a `Tree` has."""

    ucm: NDArray[np.float64]

    def __post_init__(self) -> None:
        height, width = unit_strengths(self.ucm).shape
        if not (height % 2 and width % 2) or self.ucm[1::2, 1::2].any():
            raise ValueError(
                "ucm2 must be (2H+1) x (2W+1), with 0 in the cells that stand for pixels"
            )

    @property
    def shape(self) -> tuple[int, ...]:
        return self.ucm[2::2, 2::2].shape

    @property
    def strength(self) -> NDArray[Any]:
        return self.ucm[2::2, 2::2].copy()

    @cached_property
    def merge_levels(self) -> NDArray[Any]:
        return np.unique(self.ucm[self.ucm > 0])

    def cut(self, level: float) -> NDArray[np.int32]:
        return _core.cut_contour_map(np.less_equal(self.ucm, level, order="C").view(np.uint8))

    def cuts_into(self, counts: Sequence[int]) -> Iterator[NDArray[np.int32]]:
        """The finest cuts with at most that many regions."""
        levels = [0, *self.merge_levels]
        count_at = cache(lambda level: self.cut(level).max())
        for count in counts:
            place = bisect_left(levels, -count, hi=len(levels) - 1, key=lambda at: -count_at(at))
            yield self.cut(levels[place])


@dataclass(frozen=True)
class Segmentations:
    """Label images, each one level."""

    labels: list[NDArray[np.int32]]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.labels[0].shape

    def boundaries(self, index: int) -> NDArray[np.uint8]:
        return label_boundaries(self.labels[index])


Nested: TypeAlias = Tree | ContourMap
Result: TypeAlias = Edges | Nested | Segmentations


def read_result(
    source: ResultLike,
    shape: tuple[int, ...],
    kind: str | None,
    nms: bool = False,
    polarity: str | None = None,
) -> Result:
    """`shape` is the truth's, which tells a contour map from an edge map."""
    if isinstance(source, str | Path):
        source, kind = _read_file(Path(source), kind)
    result = _interpret(source, shape, kind, polarity)
    if result.shape != shape:
        raise ValueError(f"the result is for {result.shape} pixels, but the truth has {shape}")
    if not nms:
        return result
    if not isinstance(result, Edges):
        raise ValueError("non-maximum suppression is for soft edge maps only")
    return Edges(suppress_non_maxima(result.strength))


def _interpret(
    source: Any, shape: tuple[int, ...], kind: str | None, polarity: str | None
) -> Result:
    if isinstance(source, ContourMap):
        return source
    if isinstance(source, Hierarchy):
        return Tree(source)
    if not isinstance(source, np.ndarray) or source.ndim == 3:
        labels = [renumbered(one) for one in source]
        if len({one.shape for one in labels}) != 1:
            raise ValueError("a result's segmentations must be at least one, all of one size")
        return Segmentations(labels)
    whole = source.dtype.kind != "f"
    if whole and kind not in ("edges", "labels"):
        if source.dtype in (np.uint8, bool) or may_be_lines(source):
            raise ValueError(f"{source.dtype} could be edges or labels; say which with kind")
        kind = "labels"
    if source.shape == (2 * shape[0] + 1, 2 * shape[1] + 1) and not (whole and kind == "labels"):
        return ContourMap(np.asarray(source, np.float64))
    if kind == "labels":
        return Segmentations([renumbered(source)])
    return Edges(edge_strengths(source, polarity))


def _read_file(path: Path, kind: str | None) -> tuple[Any, str | None]:
    """What it holds, and its kind if the name tells."""
    ending = path.suffix.lower()
    if ending == ".leffort":
        return load(path), kind
    if ending == ".npy":
        return read_table(path), kind
    if ending == ".mat":
        content = read_mat(path)
        if ("ucm2" in content) == ("segs" in content):
            raise ValueError("expected either a ucm2 or a segs variable")
        if "ucm2" in content:
            return ContourMap(np.asarray(content["ucm2"], np.float64)), kind
        return list(content["segs"].flat), kind
    if kind == "labels" or path.stem.lower().endswith(".labels"):
        return read_values(path), "labels"
    if kind != "edges":
        raise ValueError(f"a {ending[1:].upper()} could be edges or labels; say which with --kind")
    return read_edges(path), kind
