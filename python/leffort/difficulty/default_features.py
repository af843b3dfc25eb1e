"""The default model's features: two detectors, each rehearsed against three kinds of people.

They come from `fast`'s network, so the model is fitted again whenever that changes.
"""

from __future__ import annotations

from itertools import product

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._models.detector import detector_for
from leffort.difficulty.rehearsal import Detections, Drawing, largest_nearby

NAMES = tuple(map("_".join, product(("color", "texture"), ("sparing", "usual", "thorough"))))
TEXTURE_WEIGHT = 0.7


def default_features(photo: NDArray[np.uint8], threads: int) -> dict[str, float]:
    drawing = Drawing(detector_for("fast", threads)(photo))
    color = _core.histogram_gradient(photo, *drawing.size)
    texture = _core.histogram_gradient(_roughness(photo, *drawing.size), *drawing.size)
    detectors = (Detections(one, drawing) for one in (color, color + TEXTURE_WEIGHT * texture))
    nearby = largest_nearby(drawing.boundary)
    people = [
        (drawing.support, drawing.shares),
        (nearby, drawing.shares),
        (np.sqrt(nearby), drawing.strengths),
    ]
    scores = (found.best_point(*truth)[0] for found, truth in product(detectors, people))
    return dict(zip(NAMES, scores, strict=True))


def _roughness(photo: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    """A gray picture of how much neighbouring pixels differ."""
    green = photo[..., 1].astype(np.float32)
    corner = green[:-1, :-1]
    steps = np.abs(green[1:, :-1] - corner) + np.abs(green[:-1, 1:] - corner)
    local = _core.blurred_map(_core.resized_map(steps, width, height), 1)
    gray = np.minimum(30 * np.sqrt(local), 255).astype(np.uint8)
    return np.broadcast_to(gray[..., None], (height, width, 3))
