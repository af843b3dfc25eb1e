"""Files that are within our size limit but past Pillow's, which is not ours to lift."""

from __future__ import annotations

import struct

import imagecodecs
import numpy as np

from leffort import _core
from leffort._input.raster import Raster, decoding, exif_orientation, with_alpha_last

_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_EXIF_MARKER, _SCAN_MARKER = 0xE1, 0xDA


def read_jpeg(content: bytes) -> Raster:
    place, size, exif = 2, (0, 0), b""
    with decoding():
        while (marker := content[place + 1]) != _SCAN_MARKER:
            if content[place] != 0xFF or marker == 0xFF:  # Padding.
                place += 1
                continue
            end = place + 2 + int.from_bytes(content[place + 2 : place + 4])
            if marker in _FRAME_MARKERS:
                size = struct.unpack_from(">HH", content, place + 5)
            elif marker == _EXIF_MARKER and content.startswith(b"Exif", place + 4):
                exif = exif or content[place + 4 : end]
            place = end
    _core.check_size(size[1], size[0])
    with decoding():
        if content.find(b"\xff\xd9", place) < 0:  # libjpeg would make up the rest.
            raise ValueError("the file ends before its pixels do")
        pixels = imagecodecs.jpeg8_decode(content)
    if pixels.shape[2:] == (4,):  # Adobe's CMYK, which is stored inverted.
        light = pixels[..., :3] * pixels[..., 3:].astype(np.uint16)
        pixels = ((light + 127) // 255).astype(np.uint8)
    return with_alpha_last(pixels, False).upright(exif_orientation(exif))


def read_webp(content: bytes) -> Raster:
    chunks, place = {}, 12
    while place + 8 <= len(content):
        kind, length = struct.unpack_from("<4sI", content, place)
        chunks[kind] = memoryview(content)[place + 8 : place + 8 + length]
        place += 8 + length + length % 2
    if canvas := chunks.get(b"VP8X"):  # Without it, each side is under 2**14.
        _core.check_size(*(int.from_bytes(canvas[at : at + 3], "little") + 1 for at in (4, 7)))
    with decoding():
        pixels = imagecodecs.webp_decode(content, index=0)
    _core.check_size(pixels.shape[1], pixels.shape[0])
    raster = with_alpha_last(pixels, pixels.shape[2] == 4)
    return raster.upright(exif_orientation(bytes(chunks.get(b"EXIF", b""))))


READERS = {"JPEG": read_jpeg, "WEBP": read_webp}
