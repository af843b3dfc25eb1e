"""Pillow's images, and the files of every format but TIFF and PNG."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import IO, Any

import numpy as np
from PIL import ExifTags, Image, ImageFile

from leffort import _core
from leffort._input.quiet import without_pillow_warnings
from leffort._input.raster import Raster, chosen_page, decoding, with_alpha_last

# Pillow only recognises these, or runs another program on them.
_NOT_STILLS = {"BUFR", "EPS", "GRIB", "HDF5", "MPEG", "WMF"}


class _PastPillowsLimitError(ValueError):
    def __init__(self, name: str) -> None:
        super().__init__(f"too large for Pillow's {name} reader; convert it to TIFF or PNG")
        self.format = name


def read_other(file: IO[bytes], start: bytes, page: int | None) -> Raster:
    """An animation gives its first frame unless a page is chosen."""
    try:
        image = _open(file, start)
    except _PastPillowsLimitError as error:
        from leffort._input.oversize import READERS

        if error.format not in READERS or page:
            raise
        file.seek(0)
        return READERS[error.format](file.read())
    _core.check_size(*image.size)
    if page is not None and (frame := chosen_page(page, getattr(image, "n_frames", 1))):
        with decoding():
            image.seek(frame)
        _core.check_size(*image.size)
    with decoding():
        return _beyond_pillow(image, file, page or 0) or pillow_raster(image)


def pillow_raster(image: Image.Image) -> Raster:
    image.load()
    if image.mode.startswith(("I", "F")):
        values = np.asarray(image)
        key = image.info.get("transparency")
        raster = Raster(values[..., None], None if key is None else values != key)
    elif image.mode == "P" and not image.has_transparency_data:
        palette = np.array(image.getpalette() or [0, 0, 0], np.uint8).reshape(-1, 3)
        raster = Raster(np.asarray(image)[..., None], palette=palette)
    else:
        gray = image.mode in ("1", "L", "LA", "La")
        mode = ("L" if gray else "RGB") + "A" * image.has_transparency_data
        pixels = np.asarray(image if image.mode == mode else image.convert(mode))
        raster = with_alpha_last(pixels, image.has_transparency_data)
    return raster.upright(_orientation(image))


def _orientation(image: Image.Image) -> object:
    with suppress(Exception), without_pillow_warnings():  # Broken metadata leaves sound pixels.
        return image.getexif().get(ExifTags.Base.Orientation)
    return None


def _formats() -> Iterator[str]:
    """The common ones first, as the rest take a while to import."""
    tried: list[str] = []
    for load in (lambda: import_module("PIL.JpegImagePlugin")), Image.preinit, Image.init:
        load()
        new = [name for name in list(Image.ID) if name not in tried]
        tried += new
        yield from new


def _open(file: IO[bytes], start: bytes) -> ImageFile.ImageFile:
    """`Image.open` without its own check of the size, which only a process-wide setting lifts."""
    problem = None
    for name in _formats():
        factory, accept = Image.OPEN[name]
        if name in _NOT_STILLS or (accept and (len(start) < 8 or accept(start) is not True)):
            continue
        try:
            file.seek(0)
            with without_pillow_warnings():
                return factory(file, "")
        except Image.DecompressionBombError:
            raise _PastPillowsLimitError(name) from None
        except Exception as error:  # A reader raises whatever it trips over.
            if accept and not problem:
                problem = f"truncated, or a kind of {name} that is not read: {error}"
    if start[4:8] == b"ftyp" and b"avi" not in start:
        problem = "HEIC or video, which is not read; convert it to JPEG, PNG or TIFF"
    raise ValueError(problem or "not a known image; convert it to JPEG, PNG or TIFF")


def _beyond_pillow(image: ImageFile.ImageFile, file: IO[bytes], frame: int) -> Raster | None:
    """Pillow keeps only the top 8 bits of colour, and stops AVIF at half its size limit."""
    if image.format == "PPM" and image.mode == "RGB" and image.tile[0].codec_name == "ppm":
        arguments: Any = image.tile[0].args
        if arguments[-1] == 65535:
            file.seek(image.tile[0].offset)
            samples = np.frombuffer(file.read(6 * image.height * image.width), ">u2")
            return Raster(samples.reshape(image.height, image.width, 3))
    large = 2 * image.width * image.height > (Image.MAX_IMAGE_PIXELS or np.inf)
    deep = image.format == "JPEG2000" and image.mode in ("RGB", "RGBA")
    if not deep and not (image.format == "AVIF" and large):
        return None
    import imagecodecs

    file.seek(0)
    content = file.read()
    pixels = imagecodecs.jpeg2k_decode(content) if deep else imagecodecs.avif_decode(content, frame)
    # A deep JPEG 2000's fourth band is often infrared; a box in the header says if it is alpha.
    unmarked = deep and pixels.itemsize > 1 and b"cdef" not in content[: content.find(b"jp2c") + 1]
    raster = with_alpha_last(pixels, image.mode == "RGBA" and not unmarked)
    if raster.alpha is not None and pixels.itemsize > 1:  # Samples may have 9 to 16 bits.
        white = 2 ** int(pixels.max(initial=1)).bit_length() - 1
        raster = replace(raster, alpha=raster.alpha / white)
    return raster if deep else raster.upright(_orientation(image))
