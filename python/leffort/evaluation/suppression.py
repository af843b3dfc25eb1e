"""Non-maximum suppression, for the thick maps that edge networks give."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort._support.extras import needs_extra


def suppress_non_maxima(edges: NDArray[Any]) -> NDArray[np.float64]:
    """Zero each pixel that a neighbour across the edge exceeds by more than 1%.

    The direction across the edge is the main axis of the gradients nearby, on either flank.
    """
    with needs_extra("study", "non-maximum suppression"):
        from scipy import ndimage

    strength = np.ascontiguousarray(edges, np.float32)
    dy, dx = (ndimage.sobel(strength, axis, mode="mirror") for axis in (0, 1))
    xx, xy, yy = (
        ndimage.gaussian_filter(a * b, 2, mode="mirror") for a, b in ((dx, dx), (dx, dy), (dy, dy))
    )
    angle = np.arctan2(2 * xy, xx - yy) / 2
    across = np.stack([np.sin(angle), np.cos(angle)])
    places = np.indices(strength.shape, np.float32)
    # A light blur gives a saturated band a single crest.
    crest = ndimage.gaussian_filter(strength, 0.7, mode="mirror")
    rivals = [
        ndimage.map_coordinates(crest, places + side * across, order=1, mode="nearest")
        for side in (-1, 1)
    ]
    return np.where(crest * 1.01 >= np.maximum(*rivals), edges, 0).astype(np.float64)
