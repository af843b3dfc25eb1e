"""Brings every photo to one size, so that estimates can be compared."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._input.picture import Picture

AREA = 481 * 321  # Of a BSDS photo.
SHORTEST_SIDE = 16


def plain_photo(picture: Picture) -> NDArray[np.uint8]:
    """With no gain, as the paper's features want it."""
    return _standard_size(picture.unstretched())


def exposed_photo(picture: Picture) -> NDArray[np.uint8]:
    """With the gain that `segment` applies."""
    return _standard_size(_core.exposed(picture.rgb))


def _standard_size(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    height, width = rgb.shape[:2]
    rows = min(max(round((AREA * height / width) ** 0.5), SHORTEST_SIDE), AREA // SHORTEST_SIDE)
    return _core.resized_photo(rgb, round(AREA / rows), rows)
