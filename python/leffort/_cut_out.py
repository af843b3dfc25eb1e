"""From a mask to an object with a soft edge."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import _core
from leffort._input.arrays import plane
from leffort._input.pixels import ImageLike, read_picture
from leffort._support.files import PathLike


def cut_out(
    mask: ArrayLike | PathLike, image: ImageLike, *, bgr: bool = False
) -> NDArray[np.uint8]:
    """Return the masked object as (height, width, 4) RGBA bytes, with a soft edge and no halo.

    In a band round the mask's outline, alpha is estimated from the photo and the old background is
    taken out of the colours. Alpha is straight, and wholly transparent pixels are black.

    Parameters
    ----------
    mask : array of shape (height, width), or a file
        From `Hierarchy.select` or any other tool. Soft masks are divided at their middle: 0.5 for
        floats, 128 for bytes, and 0 for logits.
    image : array, Pillow image or path
    bgr : bool
        The array's channels are in OpenCV's order. The result is RGBA all the same.

    Examples
    --------
    >>> image = np.zeros((40, 60, 3), np.uint8)
    >>> image[:, 30:] = (200, 0, 0)
    >>> cut_out(image[..., 0] > 0, image)[20, [0, 59]].tolist()
    [[0, 0, 0, 0], [200, 0, 0, 255]]
    """
    picture = read_picture(image, bgr=bgr)
    inside = np.ascontiguousarray(_inside(mask, picture.shape)).view(np.uint8)
    if picture.mask is not None:
        inside = inside & picture.mask
    rgba = _core.cut_out(inside, picture.straight_rgb)
    # What the picture itself hides stays hidden.
    if picture.alpha is not None:
        np.minimum(rgba[..., 3], picture.alpha, out=rgba[..., 3])
    if picture.mask is not None:
        rgba[..., 3] *= picture.mask
    if picture.alpha is not None or picture.mask is not None:
        rgba[rgba[..., 3] == 0] = 0
    return rgba


def _inside(mask: Any, shape: tuple[int, int]) -> NDArray[np.bool_]:
    if isinstance(mask, str | os.PathLike):
        picture = read_picture(mask)
        mask = picture.samples.max(2) if picture.alpha is None else picture.alpha
    values = np.asarray(mask)
    if values.ndim > 2 and values.squeeze().shape == shape:  # As networks give them.
        values = values.squeeze()
    values = plane("mask", values, shape)
    if values.dtype == bool:
        return values
    low, high = values.min(), values.max()
    if not np.isfinite([low, high]).all():
        raise ValueError("mask holds NaN or infinity")
    is_soft = high in (255, 65535) or (values.dtype.kind == "f" and high <= 1)
    return values > (max(high, 1) / 2 if is_soft and low >= 0 else 0)
