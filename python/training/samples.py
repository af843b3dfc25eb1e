"""Photos with their training targets, and the random crops made from them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import scipy.io
from numpy.typing import NDArray

CELL = 8  # Pixels along one side of an embedding cell.
SUPPORT_RADIUS = 3


@dataclass(frozen=True)
class Distortion:
    log_steps: tuple[float, float]  # Of the photo's pixels for each of the crop's.
    turn_chance: float
    stretch: float


MILD, STRONG = Distortion((-0.3, 0.4), 0.2, 0.08), Distortion((-0.5, 0.6), 0.4, 0.15)


@dataclass(frozen=True)
class Sample:
    name: str
    image: NDArray[Any]  # (H, W, 3) RGB bytes.
    targets: NDArray[Any]  # (H, W, 2): boundary and support, each a share of the annotators.
    labels: NDArray[Any]  # (H, W, annotators).

    def mirrored(self) -> Sample:
        image, targets, labels = (
            a[:, ::-1].copy() for a in (self.image, self.targets, self.labels)
        )
        return Sample(self.name + "-mirrored", image, targets, labels)

    def blended(self, teacher: NDArray[Any]) -> Sample:
        """A teacher's maps are free of the annotators' jitter, so they make calmer targets."""
        return replace(self, targets=(self.targets + teacher) / 2)


def make_sample(name: str, image: NDArray[Any], labels: NDArray[Any]) -> Sample:
    changes = np.zeros(labels.shape, np.uint8)
    for before, after in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        differs = labels[before] != labels[after]
        changes[before] |= differs
        changes[after] |= differs
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * SUPPORT_RADIUS + 1,) * 2)
    nearby = cv2.dilate(changes, disc).reshape(labels.shape)
    targets = np.dstack([changes.mean(2), nearby.mean(2)]).astype(np.float32)
    return Sample(name, image, targets, labels)


def load_samples(bsds: Path, splits: list[str]) -> list[Sample]:
    samples = []
    for split in splits:
        for path in sorted((bsds / "images" / split).glob("*.jpg")):
            truth = scipy.io.loadmat(bsds / "groundTruth" / split / f"{path.stem}.mat")
            labels = np.dstack([one["Segmentation"][0, 0] for one in truth["groundTruth"][0]])
            image = np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB))
            samples.append(make_sample(path.stem, image, labels))
    return samples


def flat_graphic(size: int, rng: np.random.Generator) -> Sample:
    """Overlapping shapes in flat colours: BSDS has no drawings, but users do."""
    labels = np.zeros((size, size), np.uint8)
    for label in range(1, rng.integers(2, 9)):
        points = rng.integers(-size // 4, size + size // 4, (rng.integers(3, 6), 2))
        kind = rng.integers(3)
        if kind == 0:
            cv2.fillPoly(labels, [cv2.convexHull(points.astype(np.int32))], label)
        elif kind == 1:
            cv2.rectangle(labels, points[0].tolist(), points[1].tolist(), label, -1)
        else:
            axes = rng.integers(6, size // 2, 2).tolist()
            cv2.ellipse(labels, points[0].tolist(), axes, rng.uniform(0, 180), 0, 360, label, -1)
    image = rng.integers(0, 256, (9, 3), np.uint8)[labels]
    return make_sample("graphic", image, labels[..., None].astype(np.uint16))


def recolour(image: NDArray[Any], rng: np.random.Generator) -> NDArray[Any]:
    saturation = 0.0 if rng.random() < 0.08 else rng.uniform(0.7, 1.35)
    mix = saturation * np.eye(3) + (1 - saturation) * np.array([0.299, 0.587, 0.114])
    if saturation:
        mix = np.exp(rng.normal(0, 0.06, (3, 1))) * (mix + rng.normal(0, 0.04, (3, 3)))
    curve = 255 * np.exp(rng.normal(0, 0.12)) * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2))
    return cv2.LUT(cv2.transform(image, mix), curve.clip(0, 255).astype(np.uint8))


def random_crop(
    sample: Sample, size: int, rng: np.random.Generator, distortion: Distortion
) -> Sample:
    """Scale, turn, flip and recolour a square. Labels come back at the embedding's stride."""
    height, width = sample.image.shape[:2]
    step = np.exp(rng.uniform(*distortion.log_steps))
    turned = rng.random() < distortion.turn_chance
    angle = rng.uniform(-np.pi, np.pi) if turned else rng.normal(0, 0.15)
    linear = step * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    linear = linear * [rng.choice([-1, 1]) * np.exp(rng.normal(0, distortion.stretch)), 1]
    margin = min(0.4 * step * size, min(height, width) / 2)
    centre = rng.uniform([margin, margin], [width - margin, height - margin])
    origin = centre - linear @ [size / 2, size / 2]

    def warp(array: NDArray[Any], stride: int, interpolation: int) -> NDArray[Any]:
        matrix = np.c_[linear * stride, origin + linear @ [(stride - 1) / 2, (stride - 1) / 2]]
        flags = interpolation | cv2.WARP_INVERSE_MAP
        shape = (size // stride,) * 2
        return cv2.warpAffine(array, matrix, shape, flags=flags, borderMode=cv2.BORDER_REFLECT)

    # Test photos are never resampled, so training must see sharp pixels too.
    interpolation = int(rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_CUBIC]))
    image = recolour(warp(sample.image, 1, interpolation), rng)
    cells = np.indices((size // CELL,) * 2)[::-1].transpose(1, 2, 0) * CELL + (CELL - 1) / 2
    x, y = np.rint(cells @ linear.T + origin).astype(int).transpose(2, 0, 1)
    labels = sample.labels[_reflect(y, height), _reflect(x, width)]
    return Sample(sample.name, image, warp(sample.targets, 1, cv2.INTER_LINEAR), labels)


def _reflect(index: NDArray[Any], length: int) -> NDArray[Any]:
    index = index % (2 * length)
    return np.minimum(index, 2 * length - 1 - index)


def at_cell_centres(sample: Sample) -> Sample:
    return replace(sample, labels=sample.labels[CELL // 2 :: CELL, CELL // 2 :: CELL])
