"""Encodes PNG files."""

from __future__ import annotations

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIGNATURE = "leffort output"  # Near the start of each picture that leffort writes.
_HEADER = 33  # Bytes up to the end of a PNG's first chunk.


def png_bytes(pixels: NDArray[Any]) -> bytes:
    """Of 8 or 16 bits. It is signed, so that no later run takes it for a photo."""
    import imagecodecs

    png, packed = imagecodecs.PNG, np.ascontiguousarray(pixels)
    encoded = memoryview(
        imagecodecs.png_encode(packed, level=1, strategy=png.STRATEGY.RLE, filter=png.FILTER.UP)
    )
    text = b"tEXtSoftware\0" + SIGNATURE.encode()
    chunk = (len(text) - 4).to_bytes(4) + text + zlib.crc32(text).to_bytes(4)
    return b"".join([encoded[:_HEADER], chunk, encoded[_HEADER:]])
