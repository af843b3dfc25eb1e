"""Photos with the masks of objects in them, varied as users' photos are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

import leffort
from leffort.evaluation.coco import Instances, Panoptic, named_coco
from leffort.evaluation.folders import named_photos
from leffort.evaluation.labels import read_values

Scene = tuple[NDArray[np.uint8], NDArray[Any]]
"""A photo and its labels, in which 0 is no object."""
Source = Callable[[np.random.Generator], Scene]


def labelled(photos: Path, truth: Path) -> list[Source]:
    """`truth` is a COCO file, or a folder of masks or label images named as the photos are."""
    files = named_photos(photos)
    if truth.suffix == ".json":
        return [partial(_coco, files[name], one) for name, one in named_coco(truth).items()]
    masks = named_photos(truth)
    return [partial(_masked, file, masks[name]) for name, file in files.items() if name in masks]


def _coco(photo: Path, source: Panoptic | Instances, rng: np.random.Generator) -> Scene:
    """Mostly things, but people also click on a sky or a road."""
    truth = source.read_truth()
    things = rng.random() < 0.85 and truth.objects
    labels = truth.objects[0].labels if things else truth.segmentations[0] + 1
    return _varied(leffort.read_image(photo), labels, rng)


def _masked(photo: Path, mask: Path, rng: np.random.Generator) -> Scene:
    labels = read_values(mask)
    if labels.max() == 255:
        labels = labels > 127
    return _varied(leffort.read_image(photo), labels.astype(np.int32), rng)


def _varied(image: NDArray[Any], labels: NDArray[Any], rng: np.random.Generator) -> Scene:
    """Labelled photos are few, so each must give trees that are unlike its last."""
    if rng.random() < 0.5:
        image, labels = image[:, ::-1], labels[:, ::-1]
    height, width = labels.shape
    scale = (rng.uniform(0.13e6, 0.33e6) / labels.size) ** 0.5
    size = np.array([width, height]) * scale
    angle = rng.uniform(-15, 15) * (rng.random() < 0.5)
    zoom = scale * (1 + abs(angle) / 60 + rng.uniform(0, 0.3) * (rng.random() < 0.5))
    turn = cv2.getRotationMatrix2D((0, 0), angle, zoom)[:, :2] * np.exp(rng.normal(0, 0.08, 2))
    shift = (
        size / 2
        - turn @ [width / 2, height / 2]
        + rng.uniform(-0.5, 0.5, 2) * (zoom / scale - 1) * size
    )
    warp: Callable[..., NDArray[Any]] = partial(
        cv2.warpAffine,
        M=np.c_[turn, shift],
        dsize=size.astype(int).tolist(),
        borderMode=cv2.BORDER_REFLECT,
    )
    image = warp(image, flags=cv2.INTER_LINEAR)
    if rng.random() < 0.5:
        mixing = np.eye(3) * rng.uniform(0.6, 1.2) + rng.normal(0, 0.1, (3, 3))
        image = cv2.transform(
            image, mixing[rng.permutation(3) if rng.random() < 0.3 else [0, 1, 2]]
        )
    return np.asarray(image, np.uint8), warp(labels.astype(np.uint16), flags=cv2.INTER_NEAREST)


def tiled(sources: Sequence[Source], rng: np.random.Generator) -> Scene:
    """Four scenes in one, as most sets have few objects that are small in their photo."""
    image, labels = np.zeros((480, 640, 3), np.uint8), np.zeros((480, 640), np.int32)
    for place, index in enumerate(rng.integers(len(sources), size=4)):
        photo, own = sources[index](rng)
        window = np.s_[240 * (place // 2) :, 320 * (place % 2) :]
        image[window][:240, :320] = cv2.resize(photo, (320, 240), interpolation=cv2.INTER_AREA)
        own = cv2.resize(own, (320, 240), interpolation=cv2.INTER_NEAREST_EXACT)
        labels[window][:240, :320] = np.where(own > 0, own + labels.max(), 0)
    return image, labels


def drawn(rng: np.random.Generator) -> Scene:
    """Flat shapes and strokes, each of which is an object."""
    labels = np.zeros(rng.integers(60, 480, 2), np.uint8)
    size = np.array(labels.shape[::-1])
    for label in range(1, rng.integers(2, 9)):
        middle, radii = rng.random(2) * size, np.exp(rng.uniform(-4.2, -1, 2)) * size.min() + 2
        corners = (middle + rng.normal(0, 1, (rng.integers(3, 7), 2)) * radii).astype(np.int32)
        match rng.integers(4):
            case 0:
                cv2.ellipse(
                    labels, (middle.tolist(), (2 * radii).tolist(), 180 * rng.random()), label, -1
                )
            case 1:
                cv2.rectangle(labels, corners[0].tolist(), corners[1].tolist(), label, -1)
            case 2:
                cv2.fillConvexPoly(labels, cv2.convexHull(corners), label)
            case _:
                path = (rng.random((rng.integers(2, 5), 2)) * size).astype(np.int32)
                cv2.polylines(labels, [path], False, label, int(rng.integers(2, 7)))
    colors = rng.uniform(0, 255, (9, 3))
    if rng.random() < 0.4:  # Shapes that are much like each other.
        colors[1:] = colors[1] + rng.normal(0, 15, (8, 3))
    image = colors.astype(np.float32)[labels]
    image += rng.standard_normal(image.shape, np.float32) * rng.choice([0, 0, 2, 5])
    return image.clip(0, 255).astype(np.uint8), labels
