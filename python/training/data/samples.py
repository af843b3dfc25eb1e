"""A photo with what a network should say about it."""

from __future__ import annotations

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from leffort._support.files import write_whole
from training.data.sources import UNMARKED, VOID, Labels

CELL = 8  # Pixels along one side of an embedding cell.
SUPPORT_RADIUS = 3
# A cell's channels: the labels of some people, its object, whether a teacher has seen it, and then
# the teacher's embeddings. A missing label is VOID.
PEOPLE = 6
OBJECT, TAUGHT, OPINIONS = PEOPLE, PEOPLE + 1, PEOPLE + 2
_EXACT_LABELS = 2048  # In half precision.


@dataclass(frozen=True)
class Sample:
    """Shares are in 255ths."""

    # (H, W, 4): RGB, and the share of people who draw a boundary here.
    pixels: NDArray[np.uint8]
    # (H / 2, W / 2, 4): the share who draw one nearby, and whether an object's outline is nearby.
    # Then how far the people's shares are known, and how far the outline is.
    nearby: NDArray[np.uint8]
    cells: NDArray[np.float16]  # (H / 8, W / 8, channels).

    @staticmethod
    def load(path: Path) -> Sample:
        with np.load(path) as arrays:
            return Sample(**arrays)

    def save(self, path: Path) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, **vars(self))
        write_whole(path, buffer)


def borders(layers: NDArray[Any]) -> NDArray[np.uint8]:
    """1 on both sides of each change of label."""
    changes = np.zeros(layers.shape, np.uint8)
    for before, after in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        differs = layers[before] != layers[after]
        changes[before] |= differs
        changes[after] |= differs
    return changes


def make_sample(image: NDArray[np.uint8], labels: Labels | None) -> Sample:
    """From truth alone. People's borders are exact; an object's outline may be a rough polygon."""
    height, width = image.shape[:2]
    pixels, nearby = cv2.cvtColor(image, cv2.COLOR_RGB2RGBA), np.zeros((height, width, 4), np.uint8)
    pixels[..., 3] = 0
    cells = np.full((height // CELL, width // CELL, OPINIONS), VOID, np.float16)
    cells[..., TAUGHT] = 0
    centres = np.s_[CELL // 2 :: CELL, CELL // 2 :: CELL]
    if labels is not None:
        drawn = borders(labels.layers)
        around = widened(drawn)
        if labels.kind == "people":
            pixels[..., 3], nearby[..., 0] = (255 * one.mean(2) + 0.5 for one in (drawn, around))
            # An outline is known to be absent where nobody draws.
            nearby[..., 2], nearby[..., 3] = 255, 255 * ~around.any(2)
            people = np.arange(PEOPLE) % drawn.shape[2]
            cells[..., :PEOPLE] = labels.layers[centres][..., people] % _EXACT_LABELS
        else:
            objects = labels.objects()
            known = widened(np.uint8(objects > UNMARKED), 2 if labels.kind == "mask" else 1)
            nearby[..., 1], nearby[..., 3] = 255 * around[..., 0], 255 * known
            cells[..., OBJECT] = np.minimum(objects[centres], _EXACT_LABELS)
    halves: Any = cv2.resize(nearby, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return Sample(np.asarray(pixels, np.uint8), halves, cells)


def widened(grid: Any, times: int = 1) -> NDArray[Any]:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * SUPPORT_RADIUS + 1,) * 2)
    return cv2.dilate(grid, disc, iterations=times).reshape(grid.shape)
