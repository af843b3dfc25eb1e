"""The features that users fit their own models on.

A model's file holds only weights, so these must mean the same in every release. They have a network
of their own, which is never trained again.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._models.detector import bare_detector
from leffort._models.presets import DATA
from leffort.difficulty.rehearsal import TINY, Detections, Drawing

NAMES = ("rehearsed_f", "rehearsed_precision", "support_certainty", "boundary_certainty")
NETWORK = DATA / "difficulty-boundary.onnx"


def boundary_features(photo: NDArray[np.uint8], threads: int) -> dict[str, float]:
    drawing = Drawing(bare_detector(NETWORK, threads)(photo))
    found = Detections(_core.histogram_gradient(photo, *drawing.size), drawing)
    f, precision = found.best_point(drawing.support, drawing.shares)
    values = f, precision, _certainty(drawing.support), _certainty(drawing.shares)
    return dict(zip(NAMES, values, strict=True))


def _certainty(chances: NDArray[Any]) -> float:
    return float(np.square(chances).sum() / (chances.sum() + TINY))
