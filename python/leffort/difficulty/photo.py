"""Brings every photo to one size, so that estimates can be compared."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._input.pixels import read_image

AREA = 481 * 321  # Of a BSDS photo.
SHORTEST_SIDE = 16


def plain_photo(samples: NDArray[Any]) -> NDArray[np.uint8]:
    """With no gain, as the paper's features want it."""
    if samples.dtype != np.uint8:
        samples = np.asarray(cv2.convertScaleAbs(samples, alpha=1 / 257))
    return _standard_size(samples)


def exposed_photo(samples: NDArray[Any]) -> NDArray[np.uint8]:
    """With the gain that `segment` applies."""
    return _standard_size(_core.exposed(read_image(samples)))


def _standard_size(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    height, width = rgb.shape[:2]
    rows = min(max(round((AREA * height / width) ** 0.5), SHORTEST_SIDE), AREA // SHORTEST_SIDE)
    size = round(AREA / rows), rows
    if size == (width, height):
        return np.ascontiguousarray(rgb)
    method = cv2.INTER_AREA if width * height > AREA else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(rgb, size, interpolation=method))
