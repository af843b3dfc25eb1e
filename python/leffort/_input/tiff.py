"""TIFF files of any layout, through tifffile."""

from __future__ import annotations

import struct
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

import numpy as np
import tifffile
from numpy.typing import NDArray
from tifffile import COMPRESSION, TiffFile, TiffPage

from leffort import _core
from leffort._input.quiet import without_logs
from leffort._input.raster import (
    Bands,
    Raster,
    chosen_bands,
    chosen_page,
    decoding,
    turned,
    with_bands,
)
from leffort._input.tiff_color import band_count, check_color_model, interpreted, needs_libtiff


def read_tiff(file: IO[bytes], bands: Bands, page: int | None) -> Raster:
    with without_logs("tifffile"), without_logs("imagecodecs"):
        with decoding():
            # Vendors' descriptions are not needed to find the pixels, and may be broken.
            tiff = TiffFile(file, name="", is_ndpi=False, is_scanimage=False)
            listed = [one.aspage() for one in tiff.pages]
            pictures = _full_size(listed)
        planes = [(one, depth) for one in pictures for depth in range(_depth(one, len(listed)))]
        if page is None and _list_is_cut_short(tiff):
            raise ValueError(
                f"truncated after {len(planes)} page(s); copy it again, or choose one of those "
                "with page=0 or --page 0"
            )
        picture, depth = planes[chosen_page(page, len(planes))]
        _check(picture)
        chosen = chosen_bands(bands, band_count(picture))
        with decoding():
            samples = _samples(picture, depth)
            raster = with_bands(interpreted(picture, samples), chosen)
            if picture.photometric == tifffile.PHOTOMETRIC.PALETTE and bands is None:
                raster = interpreted(picture, samples)
            stored = samples[..., chosen] if band_count(picture) <= samples.shape[2] else samples
            valid = _valid(picture, stored, listed if len(planes) == 1 else [])
    return replace(raster, valid=valid).upright(picture.tags.valueof("Orientation"))


def _full_size(listed: list[TiffPage]) -> list[TiffPage]:
    """Without masks, previews and overviews. A preview may hold the picture itself."""
    found = []
    for one in listed:
        nested = [page.aspage() for page in one.pages or ()] if one.is_reduced else []
        found += [page for page in (one, *nested) if page.size and not page.is_mask]
    if not found:
        raise ValueError("it holds no picture")
    largest = max(found, key=lambda page: page.imagewidth * page.imagelength)

    def is_overview(page: TiffPage) -> bool:
        """Many writers do not flag them, but they keep the shape at half the size or less."""
        scale = page.imagewidth / largest.imagewidth
        slack = 1 + largest.imagelength / largest.imagewidth
        shrunk = scale <= 0.55 and abs(page.imagelength - scale * largest.imagelength) <= slack
        return page.is_reduced or shrunk

    return [page for page in found if not is_overview(page)] or [largest]


def _depth(page: TiffPage, listed: int) -> int:
    """A volume holds several planes, and ImageJ lists only the first of a long stack."""
    if listed == 1 and page.is_contiguous:
        with suppress(Exception):
            return max(page.imagedepth, int((page.parent.imagej_metadata or {})["images"]))
    return page.imagedepth


def _list_is_cut_short(tiff: TiffFile) -> bool:
    """Whether the last page that could be read points to another."""
    tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    link = tiff.filehandle.read(tiff.tiff.offsetsize)
    if len(link) < tiff.tiff.offsetsize:
        return False
    return bool(struct.unpack(tiff.tiff.offsetformat, link)[0] >= tiff.filehandle.size)


def _check(page: TiffPage) -> None:
    _core.check_size(page.imagewidth, page.imagelength)
    check_color_model(page)
    if page.dtype is None or page.dtype.kind not in "biuf":
        kind = page.dtype or f"{page.bitspersample}-bit"
        raise ValueError(f"{kind} samples are not read; export integers or real numbers")
    if page.compression not in tifffile.TIFF.DECOMPRESSORS and not needs_libtiff(page):
        name = getattr(page.compression, "name", page.compression)
        raise ValueError(f"the compression {name} is not read; export it with LZW or Deflate")


def _samples(page: TiffPage, depth: int) -> NDArray[Any]:
    """(height, width, samples)"""
    file = page.parent.filehandle
    # A decoder may make up what is missing. Plain samples are counted as they are read.
    if page.compression != COMPRESSION.NONE or needs_libtiff(page):
        ends = np.add(page.dataoffsets, page.databytecounts, dtype=np.float64)
        if ends.max() > file.size:
            raise ValueError("the file ends before its pixels do")
    if needs_libtiff(page):
        import imagecodecs

        file.seek(0)
        rgba = imagecodecs.tiff_decode(file.read(), index=page.index, asrgb=True)
        # libtiff has applied the orientation's flips, though not its transposition.
        return turned(rgba[..., :3], (page.tags.valueof("Orientation", 1) - 1) % 4 + 1)
    if len(page.dataoffsets) < np.prod(page.chunked) and not page.is_contiguous:
        raise ValueError("the list of its strips or tiles is incomplete")
    if depth >= page.imagedepth:
        file.seek(page.dataoffsets[0] + depth * page.nbytes)
        dtype = np.dtype(page.dtype).newbyteorder(page.parent.byteorder)
        stored, depth = file.read_array(dtype, page.size).reshape(page.shaped), 0
    else:
        stored = page.asarray(squeeze=False, maxworkers=1)
    planes = stored[:, depth]
    return planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)


def _valid(
    page: TiffPage, samples: NDArray[Any], listed: list[TiffPage]
) -> NDArray[np.bool_] | None:
    """By GDAL's conventions: a page that is a mask, or a value that every band holds."""
    for one in listed:
        if one.is_mask and one.shape == samples.shape[:2]:
            return np.asarray(one.asarray(maxworkers=1), bool)
    try:
        no_data = float(page.tags.valueof("GDAL_NODATA").replace(",", "."))
    except (AttributeError, TypeError, ValueError):
        return None
    if samples.dtype.kind != "f":
        return np.asarray((samples != no_data).any(2))
    # The tag is text, and often has too few digits for the type's most negative number.
    margin = 1e-5 * abs(no_data) if 1e30 < abs(no_data) < np.inf else 0
    with np.errstate(over="ignore", invalid="ignore"):
        low, high = np.array([no_data - margin, no_data + margin]).astype(samples.dtype)
    return np.asarray(~((samples >= low) & (samples <= high)).all(2))
