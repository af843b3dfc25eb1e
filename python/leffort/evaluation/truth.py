"""One image's human segmentations."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._support.extras import needs_extra
from leffort.evaluation.drawings import drawn_lines, may_be_lines, read_edges
from leffort.evaluation.labels import label_boundaries, read_mat, read_values, renumbered

TruthLike: TypeAlias = "Truth | Unread | Path | str | NDArray[Any] | Sequence[NDArray[Any]]"
RADIUS = 0.0075  # For matching boundaries, as a share of the image's diagonal.
TRUTH_KINDS = ("labels", "edges")


@runtime_checkable
class Unread(Protocol):
    """An image's part of a file that holds the truth for many."""

    def read_truth(self) -> Truth: ...


@dataclass(frozen=True)
class Objects:
    """Objects that do not overlap. Each is whole, even if it is in pieces."""

    labels: NDArray[np.int32]
    """Object i has the label i + 1, and 0 is none of them."""
    ids: list[Any]
    valid: NDArray[np.bool_] | None = None
    """False where a pixel may or may not be part of one."""


@dataclass(frozen=True)
class Truth:
    """Labels numbered from 0 and thin boundaries, one of each for every annotator."""

    segmentations: list[NDArray[np.int32]]
    """Empty if only edges were drawn."""
    boundaries: list[NDArray[np.uint8]]
    valid: NDArray[np.bool_] | None = None
    """False at void pixels, which region measures leave out. They hold the nearest label."""
    judged: NDArray[np.bool_] | None = None
    """False in and around wide void areas, which boundary measures leave out."""
    objects: Sequence[Objects] = ()

    def __post_init__(self) -> None:
        shapes = {one.shape for one in self.segmentations} | {one.shape for one in self.boundaries}
        if len(shapes) != 1:
            raise ValueError(f"truth needs annotations of one size, not {sorted(shapes)}")

    @property
    def shape(self) -> tuple[int, ...]:
        return self.boundaries[0].shape

    @classmethod
    def of(cls, source: TruthLike, *, kind: str | None = None, void: int | None = None) -> Truth:
        """From label arrays, a BSDS `.mat` file, a label PNG, or a folder with one PNG a person.

        `kind` and `void` are `evaluate`'s `truth_kind` and `void`. Arrays are taken as labels
        unless `kind` says otherwise.
        """
        if kind not in (None, *TRUTH_KINDS):
            raise ValueError(f"the truth's kind must be labels or edges, not {kind!r}")
        if isinstance(source, Truth):
            return source
        if isinstance(source, Unread):
            return source.read_truth()
        if isinstance(source, str | Path) and Path(source).suffix.lower() == ".mat":
            return cls._read_bsds(Path(source), kind, void)
        annotations = _annotations(source, kind)
        if kind == "edges":
            return cls([], [drawn_lines(one) for one in annotations])
        if kind is None and isinstance(source, str | Path):
            _check_not_lines(annotations, void)
        return cls.of_labels(annotations, _not_void(annotations, void))

    @classmethod
    def of_labels(
        cls, annotations: Sequence[NDArray[Any]], valid: NDArray[np.bool_] | None = None
    ) -> Truth:
        judged = None
        if valid is not None and not valid.all():
            nearest, judged = _bridged(valid)
            annotations = [one[nearest] for one in annotations]
        labels = [renumbered(one) for one in annotations]
        lines = [_core.thin(label_boundaries(one)) for one in labels]
        if judged is None:
            return cls(labels, lines)
        return cls(labels, [one & judged for one in lines], valid, judged)

    @classmethod
    def _read_bsds(cls, path: Path, kind: str | None, void: int | None) -> Truth:
        content = read_mat(path)
        try:
            people = [person.flat[0] for person in content["groundTruth"].flat]
            lines = [np.not_equal(one["Boundaries"], 0, order="C").view(np.uint8) for one in people]
            if kind == "edges" or "Segmentation" not in people[0].dtype.names:
                return cls([], [_core.thin(one) for one in lines])
            labels = [person["Segmentation"] for person in people]
            valid = _not_void(labels, void)
            if valid is None or valid.all():
                return cls([renumbered(one) for one in labels], lines)
        except (KeyError, ValueError, IndexError, AttributeError, TypeError) as error:
            expected = "a groundTruth cell of Segmentation and Boundaries"
            raise ValueError(f"{path}: expected {expected}: {error}") from None
        return cls.of_labels(labels, valid)

    def without(self, annotator: int) -> Truth:
        def others(annotations: list[NDArray[Any]]) -> list[NDArray[Any]]:
            return annotations[:annotator] + annotations[annotator + 1 :]

        return replace(
            self, segmentations=others(self.segmentations), boundaries=others(self.boundaries)
        )

    def counted(self, pixels: NDArray[Any]) -> NDArray[Any]:
        """Without the void pixels; the rest are then in one row."""
        return pixels if self.valid is None else pixels[self.valid][None]

    @cached_property
    def counted_segmentations(self) -> list[NDArray[np.int32]]:
        return [self.counted(one) for one in self.segmentations]


def read_truth(source: TruthLike, kind: str | None, void: int | None) -> Truth:
    """For a user's own labels: refuses what may be a drawing, and takes each label as an object."""
    is_file = isinstance(source, str | Path)
    is_bsds = is_file and Path(str(source)).suffix.lower() == ".mat"
    if is_bsds or kind == "edges" or isinstance(source, Truth | Unread):
        return Truth.of(source, kind=kind, void=void)
    annotations = _annotations(source, kind)
    if kind is None:
        _check_not_lines(annotations, void)
    truth = Truth.of(annotations, kind=kind, void=void)
    objects = []
    for values, labels in zip(annotations, truth.segmentations, strict=True):
        ids = np.empty(labels.max() + 1, values.dtype)
        ids[truth.counted(labels)] = truth.counted(values)
        objects.append(Objects(labels + 1, ids.tolist(), truth.valid))
    return replace(truth, objects=objects)


def annotator_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[pP][nN][gG]"))


def _annotations(source: Any, kind: str | None) -> list[NDArray[Any]]:
    if not isinstance(source, str | Path):
        several = not isinstance(source, np.ndarray) or source.ndim != 2
        if isinstance(source, np.ndarray) and source.ndim == 3 and source.shape[2] in (3, 4):
            raise ValueError("truth in colour must be a file; an array needs one number a pixel")
        return [np.asarray(one) for one in source] if several else [source]
    files = annotator_files(Path(source)) if Path(source).is_dir() else [Path(source)]
    return [
        read_edges(file, in_any_color=True) if kind == "edges" else read_values(file)
        for file in files
    ]


def _check_not_lines(annotations: Sequence[NDArray[Any]], void: int | None) -> None:
    if any(may_be_lines(one) and void not in (one.min(), one.max()) for one in annotations):
        raise ValueError(
            "the truth may be drawn edges or thin regions; say which with --truth-kind edges "
            "or --truth-kind labels"
        )


def _not_void(annotations: Sequence[NDArray[Any]], void: int | None) -> NDArray[np.bool_] | None:
    if void is None or len({one.shape for one in annotations}) != 1:
        return None
    return np.logical_and.reduce([one != void for one in annotations])


def _bridged(valid: NDArray[np.bool_]) -> tuple[tuple[NDArray[Any], ...], NDArray[np.bool_]]:
    """Each pixel's nearest valid one, and where boundaries can be judged.

    A thin void band hides a border that runs along its middle. A wide area may hide anything.
    """
    with needs_extra("study", "truth with void pixels"):
        from scipy.ndimage import distance_transform_edt

    if not valid.any():
        raise ValueError("every pixel of the truth is void")
    depth, nearest = distance_transform_edt(~valid, return_indices=True)
    reach = max(RADIUS * math.hypot(*valid.shape), 4)
    shallow = depth <= reach
    judged = shallow if shallow.all() else distance_transform_edt(shallow) > 2 * reach
    return tuple(nearest), judged
