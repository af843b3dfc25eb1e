"""Hands each file to the one reader of its family."""

from __future__ import annotations

import io
from typing import IO

from leffort._input.raster import Bands, Raster, chosen_page, with_bands
from leffort._support.files import PathLike

SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".apng", ".tif", ".tiff", ".btf", ".webp"}
    | {".bmp", ".dib", ".gif", ".avif", ".ppm", ".pgm", ".pbm", ".pnm", ".pfm", ".tga", ".qoi"}
    | {".jp2", ".j2k", ".j2c", ".jpc", ".jpf", ".jpx", ".psd", ".pcx", ".sgi", ".ras"}
)
# Pillow knows these too, but importing its readers takes longer than decoding a photo.
_PNG_START = b"\x89PNG\r\n\x1a\n"
_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"II\0*", b"MM*\0")


def read_raster(path: PathLike, bands: Bands = None, page: int | None = None) -> Raster:
    """Upright, with at most three bands. A palette is left unapplied unless bands are chosen."""
    with open(path, "rb") as opened:
        file = opened if opened.seekable() else io.BytesIO(opened.read())
        try:
            return _read(file, bands, page)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None


def _read(file: IO[bytes], bands: Bands, page: int | None) -> Raster:
    start = file.read(16)
    file.seek(0)
    if not start:
        raise ValueError("the file is empty; copy it again")
    if start.startswith(_TIFF_STARTS):
        from leffort._input.tiff import read_tiff

        return read_tiff(file, bands, page)
    if start.startswith(_PNG_START):
        from leffort._input.png import read_png

        chosen_page(page, 1)
        raster = read_png(file)
    else:
        from leffort._input.pillow import read_other

        raster = read_other(file, start, page)
    return raster if bands is None and raster.bands.shape[2] <= 3 else with_bands(raster, bands)
