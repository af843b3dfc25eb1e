"""The one way in: arrays, Pillow images and files all become RGB samples here."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._support.files import PathLike

if TYPE_CHECKING:
    from PIL.Image import Image

ImageLike: TypeAlias = "NDArray[Any] | Image | PathLike"

_WHITE = 65535
_BACKDROP = 128 * 257  # Mid gray sets off both black and white shapes.


def read_image(image: ImageLike, *, bgr: bool = False) -> NDArray[np.uint8]:
    """Return the picture that `segment` gives labels for, as (height, width, 3) RGB bytes.

    Files and Pillow images are turned upright, and transparency shows mid gray. The result may
    share memory with an array that was passed in.
    """
    samples = rgb_samples(image, bgr=bgr)
    return samples if samples.dtype == np.uint8 else _core.reduce_depth(samples)


def rgb_samples(image: ImageLike, *, bgr: bool = False) -> NDArray[Any]:
    """Opaque (height, width, 3) samples of 8 or 16 bits, with no gain applied."""
    if isinstance(image, np.ndarray):
        return _opaque_rgb(image, bgr)
    from PIL import Image

    from leffort._input import decode

    if isinstance(image, Image.Image):
        return _opaque_rgb(decode.pillow_pixels(image), False)
    if isinstance(image, str | os.PathLike):
        pixels = decode.read_pixels(image)
        try:
            return _opaque_rgb(pixels, False)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{image}: {error}") from None
    if hasattr(image, "__array__"):
        return _opaque_rgb(np.asarray(image), bgr)
    raise TypeError(f"image must be an array, a Pillow image or a path, not {type(image).__name__}")


def _opaque_rgb(array: NDArray[Any], bgr: bool) -> NDArray[Any]:
    samples = _unsigned(_channels_last(np.asarray(array)))
    if samples.shape[2] == 1:
        return np.broadcast_to(samples, (*samples.shape[:2], 3))
    color = samples[..., 2::-1] if bgr else samples[..., :3]
    if samples.shape[2] == 3 or samples[..., 3].min() == np.iinfo(samples.dtype).max:
        return color
    unit = np.uint32(_WHITE // np.iinfo(samples.dtype).max)
    alpha = samples[..., 3:] * unit
    blended = color * (unit * alpha)
    blended += _BACKDROP * (_WHITE - alpha) + _WHITE // 2
    blended //= _WHITE
    return blended.astype(np.uint16)


def _channels_last(array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim not in (2, 3):
        raise ValueError(
            f"image must have the shape (height, width) or (height, width, channels), "
            f"not {array.shape}; pass one image at a time"
        )
    shaped = array[..., None] if array.ndim == 2 else array
    if shaped.shape[2] not in (1, 3, 4) and array.size:
        if array.shape[0] in (1, 3, 4):
            raise ValueError(
                f"image of shape {array.shape} looks channels-first; "
                "move the channels last with np.moveaxis(image, 0, -1)"
            )
        raise ValueError(
            f"image has {array.shape[2]} channels; keep 1 (gray), 3 (RGB) or 4 (RGBA) of them"
        )
    _core.check_size(array.shape[1] if array.size else 0, array.shape[0])
    return shaped


def _unsigned(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind == "u" and array.itemsize <= 2:
        return np.require(array, array.dtype.newbyteorder("="), "A")
    if array.dtype.kind == "b":
        return array * np.uint8(255)
    if array.dtype.kind != "f":
        raise TypeError(
            f"image must be uint8, uint16 or float, not {array.dtype}; "
            "for values in 0..255 use image.astype(np.uint8)"
        )
    low, high = array.min(), array.max()
    if not np.isfinite([low, high]).all():
        raise ValueError("image holds NaN or infinity; replace them, as np.nan_to_num does")
    if low < 0 or high > 1:
        raise ValueError(
            f"a float image must lie in 0..1, but runs from {low!s} to {high!s}; "
            "rescale it (divide by 255, say) or clip it"
        )
    scaled = np.multiply(array, _WHITE, dtype=np.float32)
    return np.rint(scaled, out=scaled).astype(np.uint16)
