"""How a notebook shows a hierarchy."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from leffort._support.png import png_bytes

PREVIEW_SIDE = 1000


def contour_png(ucm: NDArray[np.float32]) -> bytes:
    """Borders are darker the longer they last. Shrinking by the maximum keeps thin lines."""
    step = -(-max(ucm.shape) // PREVIEW_SIDE)
    for _ in range(2):
        strongest = ucm[::step].copy()
        for offset in range(1, step + 1):
            rows = ucm[offset::step]
            np.maximum(strongest[: len(rows)], rows, out=strongest[: len(rows)])
        ucm = strongest.T
    return png_bytes(np.rint(255 * (1 - ucm**2)).astype(np.uint8))
