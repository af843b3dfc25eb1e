"""The one way in: arrays, Pillow images and files all become a picture here."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._input.arrays import is_masked
from leffort._input.picture import Picture
from leffort._input.raster import Bands, Raster, chosen_page, with_alpha_last, with_bands
from leffort._support.files import PathLike

if TYPE_CHECKING:
    from PIL.Image import Image

ImageLike: TypeAlias = "NDArray[Any] | Image | PathLike | Picture"


def read_image(
    image: ImageLike, *, bgr: bool = False, bands: Bands = None, page: int | None = None
) -> NDArray[np.uint8]:
    """Return the picture that `segment` gives labels for, as (height, width, 3) RGB bytes.

    Files and Pillow images are turned upright, transparency shows mid gray, and deep data is
    brought into view. The result may share memory with an array that was passed in.

    Parameters
    ----------
    image : array, Pillow image or path
    bgr : bool
        The array's channels are in OpenCV's order.
    bands : sequence of int, optional
        The bands to show as red, green and blue, or one to show as gray, counted from 0 without
        alpha. Needed if there are more than three.
    page : int, optional
        Counted from 0, without previews and overviews. Needed if a TIFF has several.
    """
    return read_picture(image, bgr=bgr, bands=bands, page=page).rgb


def read_picture(
    image: ImageLike, *, bgr: bool = False, bands: Bands = None, page: int | None = None
) -> Picture:
    if isinstance(image, str | os.PathLike):
        from leffort._input.decode import read_raster

        return _picture(read_raster(image, bands, page).in_color(), nan_is_masked=True)
    chosen_page(page, 1)
    if isinstance(image, Picture):
        return image
    if not isinstance(image, np.ndarray):
        from PIL import Image

        from leffort._input.pillow import pillow_raster

        if isinstance(image, Image.Image):
            _core.check_size(*image.size)
            return _picture(with_bands(pillow_raster(image), bands), nan_is_masked=True)
        if not hasattr(image, "__array__"):
            kind = type(image).__name__
            raise TypeError(f"image must be an array, a Pillow image or a path, not {kind}")
    return _picture(_array_raster(np.asanyarray(image), bgr, bands), nan_is_masked=False)


def _array_raster(array: NDArray[Any], bgr: bool, bands: Bands) -> Raster:
    """A fourth channel is alpha, unless bands are chosen."""
    if array.dtype.kind not in "biuf":
        raise TypeError(f"image must hold integers or real numbers, not {array.dtype}")
    _check_shape(array, bands)

    def arranged(values: NDArray[Any]) -> Raster:
        raster = with_alpha_last(values, bands is None and values.shape[2:] == (4,))
        if bgr and bands is None:
            return replace(raster, bands=raster.bands[..., ::-1])
        return with_bands(raster, bands)

    raster = arranged(np.asarray(array))
    if not is_masked(array):
        return raster
    return replace(raster, valid=np.logical_not(arranged(np.ma.getmaskarray(array)).bands.any(2)))


def _check_shape(array: NDArray[Any], bands: Bands) -> None:
    if array.ndim not in (2, 3):
        raise ValueError(
            f"image must have the shape (height, width) or (height, width, channels), "
            f"not {array.shape}; pass one image at a time"
        )
    if array.shape[2:] not in ((), (1,), (3,), (4,)) and array.size and bands is None:
        if array.shape[0] in (1, 3, 4):
            raise ValueError(
                f"image of shape {array.shape} looks channels-first; "
                "move the channels last with np.moveaxis(image, 0, -1)"
            )
        raise ValueError(
            f"image has {array.shape[2]} channels; keep 1 (gray), 3 (RGB) or 4 (RGBA) of them, "
            "or choose with bands"
        )
    _core.check_size(array.shape[1] if array.size else 0, array.shape[0])


def _picture(raster: Raster, nan_is_masked: bool) -> Picture:
    samples, valid, stray = _in_core_type(raster.bands), raster.valid, None
    unit = 1 / 257 if samples.dtype == np.uint16 else 1
    if raster.bands.dtype.kind == "f":
        low, high = samples.min(), samples.max()
        if not np.isfinite([low, high]).all():
            finite = np.isfinite(samples).all(2)
            if not nan_is_masked:
                stray = ~finite if valid is None else ~finite & valid
            valid = finite if valid is None else finite & valid
        if valid is not None:
            low = samples.min(where=valid[..., None], initial=0)
            high = samples.max(where=valid[..., None], initial=0)
        unit = 255 if low >= -0.1 and high <= 1.1 else 1  # Resampling overshoots a little.
    if samples.shape[2] == 2:
        samples = samples[..., [0, 1, 1]]
    samples = np.broadcast_to(samples, (*samples.shape[:2], 3)) if samples.shape[2] < 3 else samples
    mask = None if valid is None or valid.all() else np.ascontiguousarray(valid).view(np.uint8)
    return Picture(samples, unit, _alpha_bytes(raster.alpha), mask, stray)


def _in_core_type(array: NDArray[Any]) -> NDArray[Any]:
    """With every value kept."""
    if array.dtype.kind == "b":
        return array * np.uint8(255)
    if array.dtype.kind == "u" and array.itemsize <= 2:
        return np.require(array, array.dtype.newbyteorder("="), "A")
    return np.require(
        array, np.float32 if np.can_cast(array.dtype, np.float32) else np.float64, "A"
    )


def _alpha_bytes(alpha: NDArray[Any] | None) -> NDArray[np.uint8] | None:
    """None if every pixel is opaque."""
    if alpha is None:
        return None
    if alpha.dtype != np.uint8:
        share = np.nan_to_num(alpha.astype(np.float32), copy=False)
        most = share.max()
        share *= 255 / (1 if most <= 1.1 else 255 if most <= 280 else 65535)
        alpha = np.rint(share, out=share).clip(0, 255).astype(np.uint8)
    return None if alpha.min() == 255 else alpha
