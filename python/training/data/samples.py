"""A photo with what a network should say about it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

CELL = 8  # Pixels along one side of an embedding cell.
SUPPORT_RADIUS = 3
# The networks learn boundaries at this many times their odds, which spreads the faint ones.
POSITIVE_WEIGHT = 4.0
Maps = list[NDArray[np.float32]]  # A network's boundary, support and embedding.


@dataclass(frozen=True)
class Sample:
    image: NDArray[np.uint8]  # (H, W, 3) RGB.
    # (H, W, 2), in 255ths: the share of people who draw a boundary here, and one nearby.
    targets: NDArray[np.uint8]
    labels: NDArray[np.uint16]  # (H / 8, W / 8, annotators); there may be none.
    is_complete: bool  # Otherwise the labels only say what is apart, as an object's mask does.
    embedding: NDArray[np.float16]  # The teacher's, (H / 8, W / 8, channels); there may be none.

    @staticmethod
    def load(path: Path) -> Sample:
        with np.load(path) as arrays:
            return Sample(**arrays)


def drawn_targets(labels: NDArray[Any]) -> NDArray[np.float32]:
    """From (H, W, annotators)."""
    changes = np.zeros(labels.shape, np.uint8)
    for before, after in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        differs = labels[before] != labels[after]
        changes[before] |= differs
        changes[after] |= differs
    nearby = _widened(changes).reshape(labels.shape)
    return np.dstack([one.mean(2, np.float32) for one in (changes, nearby)])


def make_sample(
    image: NDArray[np.uint8],
    teacher: Maps | None,
    labels: NDArray[Any] | None = None,
    *,
    is_complete: bool = True,
) -> Sample:
    """Complete labels count as much as the teacher. Partial ones add the borders that it missed."""
    cells = image[CELL // 2 :: CELL, CELL // 2 :: CELL]
    embedding: NDArray[Any]
    if teacher is None:
        assert labels is not None
        targets, embedding = drawn_targets(labels), cells[..., :0]
    else:
        boundary, support, embedding = teacher
        shares = boundary / (POSITIVE_WEIGHT - (POSITIVE_WEIGHT - 1) * boundary)
        targets = np.dstack([shares, cv2.resize(support, boundary.shape[::-1])])
        if labels is not None:
            drawn = drawn_targets(labels)
            if is_complete:
                targets = (targets + drawn) / 2
            else:
                drawn[..., 0] *= 0.4 * (_widened(shares) < 0.15)  # Beside its own it would double.
                targets = np.maximum(targets, drawn * np.float32(0.8))
    return Sample(
        image,
        np.rint(255 * targets).astype(np.uint8),
        (cells[..., :0] if labels is None else labels[4::CELL, 4::CELL]).astype(np.uint16),
        is_complete and labels is not None,
        embedding.astype(np.float16),
    )


def _widened(grid: NDArray[Any]) -> NDArray[Any]:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * SUPPORT_RADIUS + 1,) * 2)
    return cv2.dilate(grid, disc)
