"""One image's human segmentations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort.evaluation.labels import label_boundaries, read_label_png, read_mat, renumbered

TruthLike: TypeAlias = "Truth | Path | str | NDArray[Any] | Sequence[NDArray[Any]]"


@dataclass(frozen=True)
class Truth:
    """Labels numbered from 0 and thin boundaries, one of each for every annotator."""

    segmentations: list[NDArray[np.int32]]
    boundaries: list[NDArray[np.uint8]]

    def __post_init__(self) -> None:
        shapes = {one.shape for one in self.segmentations} | {one.shape for one in self.boundaries}
        if len(shapes) != 1:
            raise ValueError(f"truth needs annotations of one size, not {sorted(shapes)}")

    @property
    def shape(self) -> tuple[int, ...]:
        return self.segmentations[0].shape

    @classmethod
    def of(cls, source: TruthLike) -> Truth:
        """From label arrays, a BSDS `.mat` file, a label PNG, or a folder with one PNG a person."""
        if isinstance(source, Truth):
            return source
        if isinstance(source, str | Path):
            return cls._read(Path(source))
        annotators = [source] if isinstance(source, np.ndarray) and source.ndim == 2 else source
        labels = [renumbered(one) for one in annotators]
        return cls(labels, [_core.thin(label_boundaries(one)) for one in labels])

    @classmethod
    def _read(cls, path: Path) -> Truth:
        if path.suffix.lower() != ".mat":
            files = annotator_files(path) if path.is_dir() else [path]
            return cls.of([read_label_png(file) for file in files])
        content = read_mat(path)
        try:
            people = [person.flat[0] for person in content["groundTruth"].flat]
            return cls(
                [renumbered(person["Segmentation"]) for person in people],
                [np.ascontiguousarray(person["Boundaries"], np.uint8) for person in people],
            )
        except (KeyError, ValueError, IndexError, AttributeError) as error:
            expected = "a groundTruth cell of Segmentation and Boundaries"
            raise ValueError(f"{path}: expected {expected}: {error}") from None

    def without(self, annotator: int) -> Truth:
        others = [index for index in range(len(self.segmentations)) if index != annotator]
        return Truth([self.segmentations[i] for i in others], [self.boundaries[i] for i in others])


def annotator_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[pP][nN][gG]"))
