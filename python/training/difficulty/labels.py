"""Model-labels photos: a classical method's F, with the teacher's cuts standing in for people."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort._input.pixels import read_picture
from leffort._support.files import checksum, write_whole
from leffort._support.parallel import map_all
from leffort.difficulty.photo import plain_photo
from leffort.evaluation import Truth, evaluate
from training.data.stand_ins import StandIns
from training.difficulty.classical import TooPlainError, contour_map

# Finer than those for a cost, since only their boundaries count.
TEACHER_LEVELS = (0.3, 0.4, 0.5, 0.6, 0.7)


def model_labels(photos: Sequence[Path], teacher: str, cache: Path) -> dict[Path, float]:
    """Each is kept under the checksums of the teacher and the photo. Blank photos get none."""
    people = StandIns(teacher, cache)

    def label(photo: Path) -> float:
        kept = people.folder / checksum(photo)[:20]
        if not kept.exists():
            write_whole(kept, str(_label(plain_photo(read_picture(photo)), people)))
        return float(kept.read_text())

    scores = zip(photos, map_all(label, photos, progress="labelling"), strict=True)
    return {photo: score for photo, score in scores if not math.isnan(score)}


def _label(image: NDArray[np.uint8], people: StandIns) -> float:
    truth = Truth.of(people.cuts(image, TEACHER_LEVELS))
    try:
        return best_f(contour_map(image)[2::2, 2::2], truth.boundaries)
    except TooPlainError:
        return math.nan


def best_f(strength: NDArray[Any], drawn: list[NDArray[np.uint8]]) -> float:
    if not np.any(drawn):
        return math.nan
    # Good thresholds are mostly low, and the root spreads those out.
    scored = evaluate([np.sqrt(strength)], [Truth([], drawn)], levels=19, threads=1)
    return float(scored.summary["fb_ods"])
