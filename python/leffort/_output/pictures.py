"""Pictures of a cut or a hierarchy, and their encoding."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import _core
from leffort._input.arrays import plane
from leffort._input.labels import ZERO, as_regions, integer_plane
from leffort._input.pixels import ImageLike, read_image
from leffort._preview import PREVIEW_SIDE
from leffort._support.png import png_bytes

OUTLINE = (255, 255, 0)


def overlay(labels: ArrayLike, image: ImageLike, *, bgr: bool = False) -> NDArray[np.uint8]:
    """Return the photo as RGB bytes with the regions outlined in yellow."""
    picture = np.array(read_image(image, bgr=bgr), order="C")
    cut = integer_plane("labels", plane("labels", labels, picture.shape))
    lines = np.zeros(cut.shape, bool)
    np.not_equal(cut[:-1], cut[1:], out=lines[:-1])
    lines[:, :-1] |= cut[:, :-1] != cut[:, 1:]
    # Lines must still show when a large photo is shrunk to fit a screen.
    lines = _thickened(lines, max(1, round(cut.size**0.5 / PREVIEW_SIDE)))
    picture.reshape(-1, 3)[np.flatnonzero(lines)] = OUTLINE
    return picture


def _thickened(lines: NDArray[np.bool_], width: int) -> NDArray[np.bool_]:
    for step in range(1, width):
        source, target = (slice(-1), slice(1, None))[:: 1 if step % 2 else -1]
        lines[target] |= lines[source]
        lines[:, target] |= lines[:, source]
    return lines


def mean_colors(
    labels: ArrayLike, image: ImageLike, *, bgr: bool = False, background: int | None = ZERO
) -> NDArray[np.uint8]:
    """Return RGB bytes in which each region has its mean colour, and the background is black."""
    numbers = as_regions(labels, background).numbers
    return region_colors(numbers, image, bgr).take(numbers, axis=0)


def region_colors(cut: NDArray[np.int32], image: ImageLike, bgr: bool) -> NDArray[np.uint8]:
    """By label."""
    means = _core.measure_regions(cut, read_image(image, bgr=bgr))[3]
    return np.vstack([np.zeros(3), np.rint(means)]).astype(np.uint8)


def label_png(labels: NDArray[np.int32]) -> bytes:
    if (count := labels.max()) > np.iinfo(np.uint16).max:
        raise ValueError(
            f"a 16-bit PNG holds 65,535 regions, not {count:,}; cut coarser or save the tree"
        )
    return png_bytes(labels.astype(np.uint16))
