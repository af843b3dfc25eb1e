"""PNG files, through libpng, which keeps all 16 bits."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import numpy as np

from leffort import _core
from leffort._input.quiet import without_logs
from leffort._input.raster import Raster, decoding, exif_orientation, with_alpha_last

_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
_INDEXED = 3


def read_png(file: IO[bytes]) -> Raster:
    """libpng is shown only the chunks that hold pixels, so that no metadata can upset it."""
    import imagecodecs

    signature = file.read(8)
    with decoding():
        width, height, color_type = struct.unpack(">8xIIxB", file.read(18))
    _core.check_size(width, height)
    file.seek(len(signature))
    kept: list[bytes | memoryview] = [signature]
    palette = orientation = None
    for kind, chunk in _chunks(memoryview(file.read())):
        if kind == b"eXIf":
            orientation = exif_orientation(bytes(chunk[8:-4]))
        elif kind == b"PLTE" and color_type == _INDEXED:
            with decoding():
                if chunk != _chunk(kind, bytes(chunk[8:-4])):
                    raise ValueError("the palette's checksum is wrong")
                palette = np.frombuffer(chunk[8:-4], np.uint8).reshape(-1, 3)
            # A gray ramp in its place brings out the indices, which label files need.
            kept.append(_chunk(kind, np.arange(len(palette), dtype=np.uint8).repeat(3).tobytes()))
        elif kind in _PIXEL_CHUNKS:
            kept.append(chunk)
    with decoding(), without_logs("imagecodecs"):
        pixels = imagecodecs.png_decode(b"".join([*kept, _chunk(b"IEND", b"")]))
    raster = with_alpha_last(pixels, pixels.shape[2:] in ((2,), (4,)))
    if palette is not None:
        raster = replace(raster, bands=raster.bands[..., :1], palette=palette)
    return raster.upright(orientation)


def _chunks(content: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """Each whole chunk, with its length, kind and checksum."""
    while len(content) >= 12:
        length, kind = struct.unpack_from(">I4s", content)
        if kind == b"IEND" or length + 12 > len(content):
            return
        yield kind, content[: length + 12]
        content = content[length + 12 :]


def _chunk(kind: bytes, content: bytes) -> bytes:
    return len(content).to_bytes(4) + kind + content + zlib.crc32(kind + content).to_bytes(4)
