"""Model-labelled segmentations: a teacher's cuts stand in for people who differ in how finely they
draw."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import leffort
from leffort._support.files import PathLike, checksum


class StandIns:
    """Each tree is kept under the checksums of the teacher and the photo."""

    def __init__(self, teacher: PathLike, cache: Path) -> None:
        self._teacher, self._cache = teacher, cache

    @cached_property
    def folder(self) -> Path:
        return self._cache / checksum(leffort.model_path(self._teacher))[:16]

    def cuts(self, image: NDArray[np.uint8], levels: Sequence[float]) -> list[NDArray[np.int32]]:
        key = hashlib.sha256(str(image.shape).encode() + image.tobytes()).hexdigest()
        kept = self.folder / f"{key[:24]}.leffort"
        if not kept.exists():
            leffort.segment(image, self._teacher, 1).save(kept)
        tree = leffort.load(kept)
        return [tree.cut(level=level) for level in levels]
