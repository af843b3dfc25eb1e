"""Random crops of samples, recoloured and now and then degraded."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from training.data.samples import CELL, Sample


def random_crop(sample: Sample, size: int, rng: np.random.Generator) -> Sample:
    height, width = sample.image.shape[:2]
    # Users' photos are often not resampled at all, so training must see untouched pixels too.
    is_plain = rng.random() < 0.3
    step = 1 if is_plain else np.exp(rng.uniform(-0.3, 0.3))
    angle = 0 if is_plain else rng.uniform(-3, 3) if rng.random() < 0.1 else rng.normal(0, 0.12)
    stretch = 1 if is_plain else np.exp(rng.normal(0, 0.08))
    linear = step * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    linear = linear * [rng.choice([-1, 1]) * stretch, 1]
    margin = np.minimum(0.47 * step * size, [width / 2, height / 2])
    origin = np.rint(rng.uniform(margin, [width, height] - margin) - linear @ [size / 2, size / 2])

    def warp(array: NDArray[Any], interpolation: int) -> NDArray[Any]:
        flags = (cv2.INTER_NEAREST if is_plain else interpolation) | cv2.WARP_INVERSE_MAP
        matrix = np.c_[linear, origin]
        return cv2.warpAffine(array, matrix, (size, size), None, flags, cv2.BORDER_REFLECT)

    cells = np.indices((size // CELL,) * 2)[::-1].transpose(1, 2, 0) * CELL + (CELL - 1) / 2
    x, y = np.rint(cells @ linear.T + origin).astype(int).transpose(2, 0, 1)
    places = _reflect(y, height) // CELL, _reflect(x, width) // CELL
    # Two channels at once take OpenCV's slow path.
    targets: Any = cv2.merge([warp(one, cv2.INTER_LINEAR) for one in cv2.split(sample.targets)])
    image = degrade(recolour(warp(sample.image, cv2.INTER_LINEAR), rng), rng, 0.06)
    return Sample(
        image, targets, sample.labels[places], sample.is_complete, sample.embedding[places]
    )


def _reflect(index: NDArray[Any], length: int) -> NDArray[Any]:
    index = index % (2 * length)
    return np.minimum(index, 2 * length - 1 - index)


def recolour(image: NDArray[Any], rng: np.random.Generator) -> NDArray[Any]:
    saturation = 0.0 if rng.random() < 0.04 else rng.uniform(0.75, 1.35)
    mix = saturation * np.eye(3) + (1 - saturation) * np.array([0.299, 0.587, 0.114])
    if saturation:
        mix = np.exp(rng.normal(0, 0.05, (3, 1))) * (mix + rng.normal(0, 0.03, (3, 3)))
    curve = 255 * np.exp(rng.normal(0, 0.1)) * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.15))
    return cv2.LUT(cv2.transform(image, mix), curve.clip(0, 255).astype(np.uint8))


def degrade(image: NDArray[Any], rng: np.random.Generator, chance: float) -> NDArray[Any]:
    """Blur, sharpening, noise and JPEG artefacts, each with that chance."""
    if rng.random() < chance:
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.5, 1.5))
    elif rng.random() < 3 * chance:
        gain = rng.uniform(0.2, 1)
        image = cv2.addWeighted(image, 1 + gain, cv2.blur(image, (3, 3)), -gain, 0)
    if rng.random() < chance:
        noise = rng.standard_normal((*image.shape[:2], rng.choice([1, 3])), np.float32)
        image = (image + 0.5 + noise * np.exp(rng.uniform(0, 3))).clip(0, 255).astype(np.uint8)
    if rng.random() < chance:
        quality = int(rng.integers(15, 90))
        _, coded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])
        image = np.asarray(cv2.imdecode(coded, cv2.IMREAD_COLOR))
    return image
