"""Generated drawings, charts and text, with exact labels: photo sets have none, but users do."""

from __future__ import annotations

import string
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from training.data.degrade import degrade

FINER = 2  # Drawn this much larger, so that shrinking blends the edges as a renderer does.
COLOURS = 32


def drawing(size: int, rng: np.random.Generator) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """A square picture, and the index of each pixel's colour. Some are only a background."""
    canvas = np.zeros((FINER * size,) * 2, np.uint8)
    painters: Any = [[_shapes], [_shapes, _text], [_bars, _text], [_pie], [_text], []]
    for paint in painters[rng.choice(len(painters), p=[0.4, 0.12, 0.13, 0.15, 0.08, 0.12])]:
        paint(canvas, rng)
    labels = np.ascontiguousarray(canvas[::FINER, ::FINER])
    palette = _palette(rng)
    image: NDArray[Any]
    if rng.random() < 0.3:
        image = palette.take(labels, 0)
    else:
        image = cv2.resize(palette.take(canvas, 0), (size, size), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.3:
        corners = rng.normal(0, 25, (2, 2, 3)).astype(np.float32)
        ramp = cv2.warpAffine(corners, np.eye(2, 3) * size, (size, size))
        image = (image + ramp).clip(0, 255).astype(np.uint8)
    return degrade(image, rng, 0.2), labels


def _palette(rng: np.random.Generator) -> NDArray[np.uint8]:
    """Colours may be close, but the first few can always be told apart."""
    spread = rng.choice([25, 60, 200])
    colours = [rng.integers(0, 256, 3) if rng.random() < 0.5 else np.full(3, 255 * rng.integers(2))]
    centre = colours[0] if spread < 100 else 128
    while len(colours) < COLOURS:
        colour = (centre + rng.uniform(-spread, spread, 3) * (1 + rng.random())).clip(0, 255)
        colour = np.full(3, colour[0]) if rng.random() < 0.2 else colour
        if np.abs(np.array(colours[:1] + colours[-4:]) - colour).max(1).min() > 12:
            colours.append(colour)
    return np.array(colours, np.uint8)


def _shapes(canvas: NDArray[np.uint8], rng: np.random.Generator) -> None:
    size = len(canvas)
    for label in range(1, rng.integers(2, 12)):
        reach = int(size * np.exp(rng.uniform(-3.2, -0.2))) + 4
        points = rng.integers(0, size, 2) + rng.integers(-reach, reach, (rng.integers(3, 7), 2))
        first, second = points[:2].tolist()
        thickness = -1 if rng.random() < 0.85 else int(rng.integers(4, 16))
        kind = rng.integers(7)
        if kind < 2:
            cv2.fillPoly(canvas, [cv2.convexHull(points.astype(np.int32))], label)
        elif kind < 4:
            cv2.rectangle(canvas, first, second, label, thickness)
        elif kind < 6:
            axes = rng.integers(reach // 3 + 3, reach + 4, 2).tolist()
            cv2.ellipse(canvas, first, axes, rng.uniform(0, 180), 0, 360, label, thickness)
        else:
            cv2.polylines(canvas, [points.astype(np.int32)], False, label, int(rng.integers(4, 14)))


def _bars(canvas: NDArray[np.uint8], rng: np.random.Generator) -> None:
    size, count, series = len(canvas), rng.integers(3, 14), rng.integers(2, 6)
    edges = np.linspace(size // 10, size - size // 10, count + 1).astype(int)
    gap = rng.integers(2) * (6 + size // (6 * count))
    for bar in range(count):
        top = rng.integers(size // 10, size * 4 // 5)
        canvas[top : size - size // 10, edges[bar] : edges[bar + 1] - gap] = 1 + bar % series


def _pie(canvas: NDArray[np.uint8], rng: np.random.Generator) -> None:
    size = len(canvas)
    centre, radius = rng.integers(size // 3, 2 * size // 3, 2).tolist(), rng.uniform(0.2, 0.5)
    angles = rng.uniform(0, 360) + 360 * np.r_[0, rng.dirichlet([3] * rng.integers(1, 8)).cumsum()]
    for label in range(1, len(angles)):
        axes = [int(radius * size)] * 2
        cv2.ellipse(canvas, centre, axes, 0, angles[label - 1], angles[label], label, -1)
    if rng.random() < 0.3:
        cv2.circle(canvas, centre, int(radius * size / 2), 0, -1)


def _text(canvas: NDArray[np.uint8], rng: np.random.Generator) -> None:
    for label in range(COLOURS - rng.integers(1, 6), COLOURS):
        words = "".join(rng.choice(list(string.ascii_letters + string.digits + " " * 9), 12))
        ink, scale = np.zeros_like(canvas), np.exp(rng.uniform(0.5, 1.8))
        place = rng.integers([-len(canvas) // 4, 0], len(canvas)).tolist()
        cv2.putText(ink, words, place, int(rng.integers(4)), scale, 255, int(2 + 1.5 * scale))
        canvas[ink > 127] = label
