"""Pictures with exact truth, put together from other photos."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from training.data.sources import Labels

Array: TypeAlias = NDArray[Any]
SHAPE = (2000, 3000)
SHAPE_SIDES = (1400, 900, 350, 280, 200, 140, 110, 90, 60, 45)
WIRE_WIDTHS = (4, 8, 14)


def mosaic(tiles: Sequence[Array], side: int = 9) -> Array:
    return np.vstack([np.hstack(tiles[row * side : (row + 1) * side]) for row in range(side)])


def shrunken_mosaic(
    photos: Sequence[Array], truths: Sequence[Labels], side: int, shape: tuple[int, int]
) -> tuple[Array, Labels]:
    """The truths are of one kind, and have one layer."""
    size, kind = (shape[1] // side, shape[0] // side), truths[0].kind

    def joined(grids: Sequence[Array], interpolation: int) -> Array:
        return mosaic([cv2.resize(one, size, interpolation=interpolation) for one in grids], side)

    layers, first = [], 0
    for truth in truths:
        own = truth.layers[..., 0]
        layers.append(np.where((own > 0) | (kind != "mask"), own + first, 0).astype(np.int32))
        first += int(own.max()) + 1
    labels = joined(layers, cv2.INTER_NEAREST_EXACT)[..., None]
    valid = joined([truth.valid.view(np.uint8) for truth in truths], cv2.INTER_NEAREST_EXACT)
    return joined(photos, cv2.INTER_AREA), Labels(kind, labels, valid > 0)


def composite(
    photos: Sequence[Array], outlines: Sequence[Array], rng: np.random.Generator
) -> tuple[Array, Array]:
    """Shapes and wires cut from some photos and laid on another, as a JPEG, with their labels."""
    labels = np.zeros(SHAPE, np.uint8)
    for label, side in enumerate(SHAPE_SIDES, 1):
        shape = _scaled(outlines[int(rng.integers(len(outlines)))], side)
        y, x = rng.integers(np.subtract(SHAPE, shape.shape))
        labels[y : y + shape.shape[0], x : x + shape.shape[1]][shape] = label
    x = np.arange(0, SHAPE[1] + 1, 10)
    for label, width in enumerate(WIRE_WIDTHS, len(SHAPE_SIDES) + 1):
        middle, swing, period, phase = rng.uniform((400, 100, 400, 0), (1600, 350, 900, 6))
        points = np.c_[x, middle + swing * np.sin(x / period + phase)].astype(np.int32)
        cv2.polylines(labels, [points], False, label, width)

    image = np.zeros((*SHAPE, 3), np.float32)
    for label in range(labels.max() + 1):
        share = cv2.GaussianBlur((labels == label).astype(np.float32), (0, 0), 0.6)
        image += share[..., None] * _filling(photos[int(rng.integers(len(photos)))], rng)
    file = io.BytesIO()
    Image.fromarray(np.rint(image).astype(np.uint8)).save(file, "jpeg", quality=90)
    return np.array(Image.open(file)), labels


def _scaled(mask: Array, side: int) -> Array:
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    soft = cv2.GaussianBlur(np.pad(mask[y : y + height, x : x + width], 3) * 1.0, (0, 0), 1)
    factor = side / max(soft.shape)
    return cv2.resize(soft, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC) > 0.5


def _filling(photo: Array, rng: np.random.Generator) -> Array:
    y, x = rng.integers(photo.shape[:2])
    wide = np.pad(photo, ((0, SHAPE[0]), (0, SHAPE[1]), (0, 0)), "reflect")
    return wide[y : y + SHAPE[0], x : x + SHAPE[1]]
