"""Non-maximum suppression, for the thick maps that edge networks give."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


def suppress_non_maxima(edges: NDArray[Any]) -> NDArray[np.float64]:
    """Zero each pixel that a neighbour across the edge exceeds by more than 1%.

    The direction across the edge is the main axis of the gradients nearby, on either flank.
    """
    import cv2

    strength = np.ascontiguousarray(edges, np.float32)
    dx, dy = cv2.Sobel(strength, -1, 1, 0), cv2.Sobel(strength, -1, 0, 1)
    xx, xy, yy = (cv2.GaussianBlur(a * b, (0, 0), 2) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
    angle = np.arctan2(2 * xy, xx - yy) / 2
    y, x = np.indices(strength.shape, np.float32)
    # A light blur gives a saturated band a single crest.
    crest = cv2.GaussianBlur(strength, (0, 0), 0.7)
    rivals = [
        cv2.remap(
            crest,
            x + side * np.cos(angle),
            y + side * np.sin(angle),
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REPLICATE,
        )
        for side in (-1, 1)
    ]
    return np.where(crest * 1.01 >= np.maximum(*rivals), edges, 0).astype(np.float64)
