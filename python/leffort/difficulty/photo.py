"""Brings every photo to one size, so that estimates can be compared."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._input.pixels import read_image

AREA = 481 * 321  # Of a BSDS photo.
SHORTEST_SIDE = 16


def plain_photo(samples: NDArray[Any]) -> NDArray[np.uint8]:
    """With no gain, as the paper's features want it."""
    if samples.dtype != np.uint8:
        samples = (np.add(samples, 128, dtype=np.uint32) // 257).astype(np.uint8)
    return _standard_size(samples)


def exposed_photo(samples: NDArray[Any]) -> NDArray[np.uint8]:
    """With the gain that `segment` applies."""
    return _standard_size(_core.exposed(read_image(samples)))


def _standard_size(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    height, width = rgb.shape[:2]
    rows = min(max(round((AREA * height / width) ** 0.5), SHORTEST_SIDE), AREA // SHORTEST_SIDE)
    return _core.resized_photo(rgb, round(AREA / rows), rows)
