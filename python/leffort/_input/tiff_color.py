"""What a TIFF page's samples mean."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, PLANARCONFIG, TiffPage

from leffort._input.raster import Raster

_JPEG = (COMPRESSION.JPEG, COMPRESSION.ALT_JPEG, COMPRESSION.JPEG_LOSSY)
_GIVE_RGB = (*_JPEG, COMPRESSION.APERIO_JP2000_RGB, COMPRESSION.WEBP)
_OLD = {
    *(COMPRESSION.CCITTRLE, COMPRESSION.CCITTFAX3, COMPRESSION.CCITTFAX4, COMPRESSION.CCIRLEW),
    *(COMPRESSION.OJPEG, COMPRESSION.SGILOG, COMPRESSION.SGILOG24, COMPRESSION.THUNDERSCAN),
}
_LAB = (PHOTOMETRIC.CIELAB, PHOTOMETRIC.ICCLAB)
_COLOR_SAMPLES: dict[int, int] = {
    **dict.fromkeys((PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.PALETTE), 1),
    **dict.fromkeys((PHOTOMETRIC.MASK, PHOTOMETRIC.DEPTH_MAP, PHOTOMETRIC.LOGL), 1),
    **dict.fromkeys((PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR, PHOTOMETRIC.LOGLUV, *_LAB), 3),
    PHOTOMETRIC.SEPARATED: 4,
}


def _model(page: TiffPage) -> int:
    """Samples too few for the stated model, or with none stated, are plain bands."""
    stated = "PhotometricInterpretation" in page.tags or page.bitspersample == 1
    enough = page.samplesperpixel >= _COLOR_SAMPLES.get(page.photometric, 1)
    return page.photometric if stated and enough else PHOTOMETRIC.MINISBLACK


def check_color_model(page: TiffPage) -> None:
    if _model(page) not in _COLOR_SAMPLES:
        name = getattr(page.photometric, "name", page.photometric)
        raise ValueError(f"the colour model {name} is not read; export it as RGB or gray")


def needs_libtiff(page: TiffPage) -> bool:
    """The few old layouts that tifffile cannot unpack, or not with codecs for NumPy 1."""
    if page.compression in _OLD:
        return True
    coded_whole = page.compression in _JPEG and page.planarconfig == PLANARCONFIG.CONTIG
    return page.subsampling not in (None, (1, 1)) and not coded_whole and not page.is_svs


def _alpha_place(page: TiffPage) -> tuple[int | None, bool]:
    """The sample that the file calls alpha, and whether the others are multiplied by it."""
    first = page.samplesperpixel - len(page.extrasamples)
    for place, kind in enumerate(page.extrasamples, first):
        is_alpha = kind in (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
        if is_alpha and place >= _COLOR_SAMPLES[_model(page)]:
            return place, kind == EXTRASAMPLE.ASSOCALPHA
    return None, False


def band_count(page: TiffPage) -> int:
    """Besides alpha. Any colour model counts as red, green and blue."""
    model = _model(page)
    if needs_libtiff(page):
        return 3
    colors = 3 if model in (PHOTOMETRIC.PALETTE, PHOTOMETRIC.SEPARATED) else _COLOR_SAMPLES[model]
    others = page.samplesperpixel - _COLOR_SAMPLES[model] - (_alpha_place(page)[0] is not None)
    return colors + (0 if model == PHOTOMETRIC.PALETTE else others)


def interpreted(page: TiffPage, samples: NDArray[Any]) -> Raster:
    """Gray, RGB or plain bands, with straight alpha."""
    if needs_libtiff(page):
        return Raster(samples)
    model = _model(page)
    bits = page.bitspersample if isinstance(page.bitspersample, int) else 8
    white = 1 if samples.dtype.kind == "f" else 2 ** (bits - (samples.dtype.kind == "i")) - 1
    samples = samples.view(np.uint8) if samples.dtype == bool else samples
    place, premultiplied = _alpha_place(page)
    alpha = None
    if place is not None:
        alpha = samples[..., place]
        last = place == samples.shape[2] - 1
        samples = samples[..., :-1] if last else np.delete(samples, place, 2)
        # GDAL writes an alpha of 255 whatever the type.
        if samples.dtype.kind != "f" and (bits < 8 or alpha.max() not in (255, 65535)):
            alpha = np.divide(alpha, white, dtype=np.float32)
    if model == PHOTOMETRIC.PALETTE and page.colormap is not None:
        palette = page.colormap.T
        # Entries have 16 bits, which writers fill from 8 in three ways.
        low, high = palette & 255, palette >> 8
        if not high.any() or not low.any() or (low == high).all():
            palette = np.maximum(low, high).astype(np.uint8)
        return Raster(samples[..., :1], alpha, palette=palette)
    if premultiplied and alpha is not None:
        share = alpha if alpha.dtype.kind == "f" else alpha / np.float32(alpha.max())
        straight = samples / np.where(share > 0, share, 1)[..., None]
        samples = _like(samples, straight, white)
    count = _COLOR_SAMPLES[model]
    color = _color(page, model, samples[..., :count], white)
    if color is not None:
        rest = samples[..., count:]
        samples = np.concatenate([color, rest], 2) if rest.size else color
    if bits < 8:
        samples = _like(samples, samples * np.float32(255 / white), 255)
    return Raster(samples, alpha)


def _color(page: TiffPage, model: int, samples: NDArray[Any], white: int) -> NDArray[Any] | None:
    """None if the samples are gray or RGB already."""
    if model == PHOTOMETRIC.MINISWHITE:
        return ~samples if samples.dtype.kind == "i" else white - samples
    if model == PHOTOMETRIC.SEPARATED:
        light = np.float32(white) - samples
        return _like(samples, light[..., :3] * (light[..., 3:] / white), white)
    if model in _LAB:
        return _like(samples, _from_lab(samples, model, white) * np.float32(white / 255), white)
    whole = page.planarconfig == PLANARCONFIG.CONTIG and not page.extrasamples
    if model == PHOTOMETRIC.YCBCR and not (page.compression in _GIVE_RGB and whole):
        return _like(samples, _from_ycbcr(page, samples, white), white)
    return None


def _from_lab(samples: NDArray[Any], model: int, white: int) -> NDArray[np.uint8]:
    if samples.dtype.kind == "f":
        coded = np.rint(samples * [2.55, 1, 1]).astype(np.int16).astype(np.uint8)
    else:
        coded = (samples >> max(white.bit_length() - 8, 0)).astype(np.uint8)
        if model == PHOTOMETRIC.ICCLAB:
            coded[..., 1:] ^= 128
    size = samples.shape[1], samples.shape[0]
    return np.asarray(Image.frombytes("LAB", size, coded.tobytes()).convert("RGB"))


def _from_ycbcr(page: TiffPage, samples: NDArray[Any], white: int) -> NDArray[Any]:
    def rationals(name: str, default: list[float]) -> NDArray[np.float32]:
        pairs = np.array(page.tags.valueof(name, ()), np.float32)
        sound = pairs.size == 2 * len(default) and pairs[1::2].all()
        return pairs[::2] / pairs[1::2] if sound else np.array(default, np.float32)

    middle = (white + 1) / 2 if white > 1 else 0.5
    red, green, blue = rationals("YCbCrCoefficients", [0.299, 0.587, 0.114])
    ends = rationals("ReferenceBlackWhite", [0, white, middle, white, middle, white])
    spans = np.array([white, white - middle, white - middle], np.float32)
    y, cb, cr = np.moveaxis((samples - ends[::2]) * (spans / (ends[1::2] - ends[::2])), 2, 0)
    r, b = y + cr * (2 - 2 * red), y + cb * (2 - 2 * blue)
    return np.dstack([r, (y - red * r - blue * b) / green, b])


def _like(samples: NDArray[Any], values: NDArray[Any], white: int) -> NDArray[Any]:
    """The values, in the type of the samples."""
    if samples.dtype.kind == "f":
        return values
    most = white if white < 2**24 else np.nextafter(np.float32(white), np.float32(0))
    return np.rint(values).clip(np.iinfo(samples.dtype).min, most).astype(samples.dtype)
