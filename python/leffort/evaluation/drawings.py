"""Pictures of edges, however they were saved, and how to tell them from pictures of regions."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._input.decode import read_raster
from leffort.evaluation.labels import read_table, renumbered, run_starts

POLARITIES = ("bright", "dark")


def read_edges(path: Path, *, in_any_color: bool = False) -> NDArray[Any]:
    """One value a pixel. Lines of one colour on transparency are as strong as they are opaque."""
    if path.suffix.lower() in (".npy", ".csv"):
        return read_table(path)
    raster = read_raster(path).in_color()
    bands, alpha = raster.bands, raster.alpha
    if alpha is not None and alpha.min() < alpha.max():
        if not in_any_color and np.ptp(bands[alpha > 0], axis=0).any():
            raise ValueError("both its colour and its opacity vary; flatten it onto black")
        return alpha
    if not (bands[..., 1:] != bands[..., :1]).any():
        return bands[..., 0]
    if not in_any_color:
        raise ValueError("an edge map must be gray, but this one is in colour")
    return np.abs(bands - np.median(bands, axis=(0, 1))).max(2)


def edge_strengths(values: NDArray[Any], polarity: str | None) -> NDArray[np.float64]:
    """From 0 to 1. Whole numbers run to 1, 255 or 65,535: the first that holds them all."""
    white = 1
    if values.dtype.kind in "iu" and values.size:
        white = next((one for one in (1, 255) if values.max() <= one), 65535)
    strength = unit_strengths(np.divide(values, white, dtype=np.float64, order="C"))
    if polarity == "dark":
        return np.divide(white - values.astype(np.float64), white, order="C")
    low, high = strength.min(), strength.max()
    if polarity is None and high > 0 and np.mean(strength >= (low + high) / 2) > 0.6:
        raise ValueError(
            "it is mostly bright, as dark lines on white are; say which the edges are with "
            "--polarity dark or --polarity bright"
        )
    return strength


def unit_strengths(strength: NDArray[np.float64]) -> NDArray[np.float64]:
    if strength.ndim != 2 or not (strength.min() >= 0 and strength.max() <= 1):
        raise ValueError("boundary strengths must be a (height, width) array in 0..1")
    return strength


def drawn_lines(values: NDArray[Any]) -> NDArray[np.uint8]:
    """What stands out from the paper, light or dark, thinned to one pixel."""
    if values.ndim != 2 or not values.size:
        raise ValueError(f"a drawing must have the shape (height, width), not {values.shape}")
    ink = values.astype(np.float32)
    ink = np.abs(ink - np.quantile(ink, 0.5, method="lower"))
    return _core.thin(np.greater(ink, ink.max() / 10, order="C").view(np.uint8))


def may_be_lines(values: NDArray[Any]) -> bool:
    """Whether these labels are long thin strokes on one ground, of one value or smoothly shaded."""
    labels, low, high = renumbered(values), values.min(), values.max()
    # A drawing has black or something light in it, and a cut that is numbered from 1 has neither.
    if low > 0 and high < (255 if low == 1 else 128):
        return False
    starts = run_starts(labels)
    areas = np.bincount(labels.ravel()[starts], np.diff(starts, append=labels.size))
    if len(areas) == 1 or areas.max() < labels.size / 2:
        return False
    ink = labels != areas.argmax()
    area = np.count_nonzero(ink)
    if len(areas) > 2 and area > 8 * _piece_count(np.where(ink, labels + 1, 0)):
        return False  # Thin things, each with a label of its own.
    outline = np.count_nonzero(ink[1:] != ink[:-1]) + np.count_nonzero(ink[:, 1:] != ink[:, :-1])
    width = 2 * area / outline
    # Pixels that touch by a corner are of one stroke.
    joined = ink.copy()
    joined[1:] |= ink[:-1]
    length = outline / 2 / _piece_count(joined)
    return bool(width <= max(10, 0.02 * math.hypot(*labels.shape)) and length > 8 * width)


def _piece_count(labels: NDArray[Any]) -> int:
    return len(_core.separate_pieces(np.ascontiguousarray(labels, np.int32))[1]) - 1
