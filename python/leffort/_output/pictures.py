"""Pictures of a cut or a hierarchy, and their encoding."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import _core
from leffort._input.arrays import as_labels, plane
from leffort._input.pixels import ImageLike, read_image

OUTLINE = (255, 255, 0)
PREVIEW_SIDE = 1000


def overlay(labels: ArrayLike, image: ImageLike, *, bgr: bool = False) -> NDArray[np.uint8]:
    """Return the photo as RGB bytes with the regions outlined in yellow."""
    import cv2

    picture = np.array(read_image(image, bgr=bgr), order="C")
    cut = as_labels(plane("labels", labels, picture.shape))
    lines = np.zeros(cut.shape, bool)
    np.not_equal(cut[:-1], cut[1:], out=lines[:-1])
    lines[:, :-1] |= cut[:, :-1] != cut[:, 1:]
    # Lines must still show when a large photo is shrunk to fit a screen.
    pen = np.ones((max(1, round(cut.size**0.5 / PREVIEW_SIDE)),) * 2, np.uint8)
    picture.reshape(-1, 3)[np.flatnonzero(cv2.dilate(lines.view(np.uint8), pen).view(bool))] = (
        OUTLINE
    )
    return picture


def mean_colors(labels: ArrayLike, image: ImageLike, *, bgr: bool = False) -> NDArray[np.uint8]:
    """Return RGB bytes in which each region has its mean colour, and the label 0 is black."""
    cut = as_labels(labels)
    return region_colors(cut, image, bgr).take(cut, axis=0)


def region_colors(cut: NDArray[np.int32], image: ImageLike, bgr: bool) -> NDArray[np.uint8]:
    """By label."""
    means = _core.measure_regions(cut, read_image(image, bgr=bgr))[3]
    return np.vstack([np.zeros(3), np.rint(means)]).astype(np.uint8)


def contour_picture(ucm: NDArray[np.float32]) -> NDArray[np.uint8]:
    """Borders are darker the longer they last. Shrinking by the maximum keeps thin lines."""
    import cv2

    step = -(-max(ucm.shape) // PREVIEW_SIDE)
    strongest = cv2.dilate(ucm, np.ones((step + 1,) * 2, np.uint8))[::step, ::step]
    return np.rint(255 * (1 - strongest**2)).astype(np.uint8)


def png_bytes(pixels: NDArray[Any]) -> bytes:
    """Gray or RGB, of 8 or 16 bits."""
    import imagecodecs

    png = imagecodecs.PNG
    packed = np.ascontiguousarray(pixels)
    return bytes(
        imagecodecs.png_encode(packed, level=1, strategy=png.STRATEGY.RLE, filter=png.FILTER.UP)
    )


def label_png(labels: NDArray[np.int32]) -> bytes:
    if (count := labels.max()) > np.iinfo(np.uint16).max:
        raise ValueError(
            f"a 16-bit PNG holds 65,535 regions, not {count:,}; cut coarser or save the tree"
        )
    return png_bytes(labels.astype(np.uint16))
