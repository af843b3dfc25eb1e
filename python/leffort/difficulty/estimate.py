"""How hard a photo is, and where."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._input.pixels import ImageLike, read_picture
from leffort._models.detector import detector_for
from leffort._support.arguments import thread_count
from leffort._support.files import PathLike
from leffort.difficulty.features import measure
from leffort.difficulty.model import Model, load_model
from leffort.difficulty.photo import exposed_photo

FAIR_FROM, HARD_FROM = 1.285, 1.46  # The gaps between the paper's examples.
DOUBT_RADIUS = 6  # In cells of the support.


@dataclass(frozen=True)
class Difficulty:
    expected_f: float
    """The boundary F that automatic methods are expected to reach, from 0.05 to 0.99."""

    @property
    def difficulty(self) -> float:
        """1 / F; larger is harder."""
        return 1 / self.expected_f

    @property
    def label(self) -> str:
        """One of "easy", "fair" and "hard"."""
        return (
            "easy"
            if self.difficulty < FAIR_FROM
            else "fair"
            if self.difficulty < HARD_FROM
            else "hard"
        )


def estimate_difficulty(
    image: ImageLike,
    model: Model | PathLike = "default",
    *,
    threads: int | None = None,
    bgr: bool = False,
) -> Difficulty:
    """Estimate how hard a photo is to segment. It takes the images that `segment` takes.

    `model` is "default", "paper", or a model from `leffort.difficulty.fit_model` or its file.
    """
    fitted = load_model(model)
    features = measure(image, list(fitted.weights), thread_count(threads), bgr)
    return Difficulty(float(fitted.expected_f(features)))


def difficulty_map(
    image: ImageLike, *, threads: int | None = None, bgr: bool = False
) -> NDArray[np.float32]:
    """Return, for each pixel, how doubtful the boundaries around it are, from 0 to 1."""
    picture = read_picture(image, bgr=bgr).within()
    support = detector_for("fast", thread_count(threads))(exposed_photo(picture))[1]
    # Highest where a boundary is as likely as not.
    doubt = _core.blurred_map(4 * support * (1 - support), DOUBT_RADIUS)
    local = _core.resized_map(doubt, *picture.shape[::-1])
    return local.clip(0, 1, out=local)
