"""Statistics of the network's maps: how sure they are, and how well plain gradients follow them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Maps = Sequence[NDArray[np.float32]]  # Boundary, support and embedding.

STRIDES = (2, 4, 8)
NAMES = (
    "support_certainty",
    "ridge_support_certainty",
    "ridge_boundary_certainty",
    *(
        f"{channel}_{statistic}_{stride}"
        for stride in STRIDES
        for channel in ("lightness", "chroma", "color")
        for statistic in ("agreement", "contrast")
    ),
)
DOUBT_RADIUS = 6  # In cells of the support.


def boundary_features(photo: NDArray[np.uint8], maps: Maps) -> dict[str, float]:
    support: Any = maps[1]
    boundary = _shrunk(maps[0], support.shape)
    crest = np.minimum(
        *(cv2.dilate(boundary, np.ones(line, np.uint8)) for line in ((1, 3), (3, 1)))
    )
    ridges = boundary >= np.maximum(crest, 0.05)
    features = {
        "support_certainty": _certainty(support),
        "ridge_support_certainty": _certainty(support[ridges]),
        "ridge_boundary_certainty": _certainty(boundary[ridges] ** 2),
    }
    lab: Any = cv2.cvtColor(_shrunk(photo, support.shape), cv2.COLOR_RGB2Lab)
    planes = [plane.astype(np.float32) for plane in cv2.split(lab)]
    for stride in STRIDES:
        light, a, b = (
            np.square(cv2.Sobel(one, -1, 1, 0)) + np.square(cv2.Sobel(one, -1, 0, 1))
            for one in planes
        )
        expected = _centred(np.sqrt(support))
        for channel, squares in {
            "lightness": light,
            "chroma": a + b,
            "color": light + 4 * (a + b),
        }.items():
            gradient = np.sqrt(squares)
            features[f"{channel}_agreement_{stride}"] = float(
                (_centred(np.sqrt(gradient)) * expected).mean()
            )
            features[f"{channel}_contrast_{stride}"] = float(
                np.log1p((gradient * support).sum() / (support.sum() + 1e-6))
            )
        planes = [cv2.pyrDown(one) for one in planes]
        support = _shrunk(support, planes[0].shape)
    return features


def local_doubt(maps: Maps) -> NDArray[np.float32]:
    """Highest where a boundary is as likely as not."""
    support = maps[1]
    return np.asarray(
        cv2.GaussianBlur(4 * support * (1 - support), (0, 0), DOUBT_RADIUS).clip(0, 1), np.float32
    )


def _shrunk(grid: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """To half size, where linear interpolation is a mean of four."""
    return np.asarray(cv2.resize(grid, shape[::-1], interpolation=cv2.INTER_LINEAR))


def _certainty(chances: NDArray[Any]) -> float:
    return float(np.square(chances).sum() / (chances.sum() + 1e-6))


def _centred(values: NDArray[Any]) -> NDArray[Any]:
    """With unit variance, unless it is flat."""
    mean, deviation = (one.item() for one in cv2.meanStdDev(values))
    return np.asarray((values - mean) / (deviation + 1e-4))
