"""Decodes image files to upright gray, RGB or RGBA arrays at their full depth."""

from __future__ import annotations

import io
import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import (
    BmpImagePlugin,
    ExifTags,
    Image,
    ImageFile,
    JpegImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)

from leffort import _core

SUFFIXES = frozenset({".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".bmp"})

# Image.open would apply Pillow's own size limit, which only a process-wide setting lifts.
_READERS: dict[tuple[bytes, ...], type[ImageFile.ImageFile]] = {
    (b"\xff\xd8",): JpegImagePlugin.JpegImageFile,
    (b"\x89PNG",): PngImagePlugin.PngImageFile,
    (b"II", b"MM"): TiffImagePlugin.TiffImageFile,
    (b"RIFF",): WebPImagePlugin.WebPImageFile,
    (b"BM",): BmpImagePlugin.BmpImageFile,
}
_DAMAGE = (
    OSError,
    SyntaxError,
    ValueError,
    EOFError,
    IndexError,
    KeyError,
    TypeError,
    struct.error,
)

# Damaged metadata does not touch the pixels, and the library prints nothing.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[ImageFile.ImageFile]:
    """Open a file and check its header. Any failure to decode it is reported by name."""
    with open(path, "rb") as file:
        start = file.peek(16)[:16]
        reader = next((kind for magic, kind in _READERS.items() if start.startswith(magic)), None)
        if not start:
            raise ValueError(f"{path}: the file is empty; copy it again")
        if reader is None:
            kind = (
                "HEIC or AVIF, which is not read" if start[4:8] == b"ftyp" else "not a known image"
            )
            raise ValueError(f"{path}: {kind}; convert it to JPEG, PNG, TIFF, WebP or BMP")
        cause = "truncated or damaged; copy or export it again: "
        try:
            image = reader(file if file.seekable() else io.BytesIO(file.read()))
            cause, damaged = "", cause
            _core.check_size(*image.size)
            cause = damaged
            yield image
        except _DAMAGE as error:
            raise ValueError(f"{path}: {cause}{error}") from None


def read_pixels(path: str | os.PathLike[str]) -> NDArray[Any]:
    with opened(path) as image:
        if isinstance(image, TiffImagePlugin.TiffImageFile):
            return _tiff_pixels(image)
        # Pillow keeps only 8 bits of 16-bit colour, and misses a transparent gray under 8 bits.
        raw_mode = image.tile[0].args if image.format == "PNG" else None
        if raw_mode in ("L;2", "L;4") and "transparency" in image.info:
            key = image.info["transparency"]
            step = 85 if raw_mode == "L;2" else 17
            image.info["transparency"] = key * step if key * step <= 255 else key
        if raw_mode not in ("RGB;16B", "RGBA;16B", "LA;16B"):
            return pillow_pixels(image)
        import imagecodecs

        return _upright(_with_rgba(imagecodecs.png_decode(_contents(image))), image)


def pillow_pixels(image: Image.Image) -> NDArray[Any]:
    _core.check_size(*image.size)
    if image.mode.startswith(("I", "F")):
        pixels = np.asarray(image)
        if image.mode == "I" and pixels.min() >= 0 and pixels.max() <= 65535:
            pixels = pixels.astype(np.uint16)
        if "transparency" in image.info:
            alpha = (pixels != image.info["transparency"]) * np.uint16(65535)
            pixels = _with_rgba(np.dstack([pixels, alpha]))
    else:
        mode = "RGBA" if image.has_transparency_data else "L" if image.mode == "L" else "RGB"
        pixels = np.asarray(image if image.mode == mode else image.convert(mode))
    return _upright(pixels, image)


def _tiff_pixels(image: TiffImagePlugin.TiffImageFile) -> NDArray[Any]:
    """Pillow reads only the tags: its TIFF decoder drops depth, limits the size and prints."""
    import imagecodecs

    tags = image.tag_v2
    plain = tags.get(ExifTags.Base.PhotometricInterpretation) in (1, 2) and image.mode != "1"
    deep = np.max(tags.get(ExifTags.Base.BitsPerSample, 1)) >= 8
    try:
        pixels = imagecodecs.tiff_decode(_contents(image), index=0, asrgb=not (plain and deep))
    except imagecodecs.TiffError as error:
        raise ValueError(error) from None
    if pixels.ndim == 3 and plain and deep and tags.get(ExifTags.Base.PlanarConfiguration) == 2:
        pixels = np.moveaxis(pixels, 0, -1)
    if pixels.ndim == 3 and not image.has_transparency_data:
        pixels = pixels[..., :3]
    return _upright(_with_rgba(pixels), image)


def _contents(image: ImageFile.ImageFile) -> bytes:
    assert image.fp is not None
    image.fp.seek(0)
    return image.fp.read()


def _with_rgba(pixels: NDArray[Any]) -> NDArray[Any]:
    """Spreads gray and alpha over four channels."""
    return pixels[..., [0, 0, 0, 1]] if pixels.shape[2:] == (2,) else pixels


def _upright(pixels: NDArray[Any], image: Image.Image) -> NDArray[Any]:
    orientation = image.getexif().get(ExifTags.Base.Orientation)
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    down = -1 if orientation in (3, 4, 7, 8) else 1
    across = -1 if orientation in (2, 3, 6, 7) else 1
    return pixels[::down, ::across]
