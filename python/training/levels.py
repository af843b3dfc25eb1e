"""Fits the `Calibration` that puts the costs of all photos on one scale of levels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import Hierarchy, _core
from leffort.evaluation import Evaluation, evaluate
from training.scenes import Scene

Merger = Callable[[Scene, NDArray[np.float32]], _core.Hierarchy]

KNOTS = 25
# The median photo's regions at evenly spaced levels. People draw about 20, so steps are finest there.
COUNTS = np.exp(np.interp(np.linspace(0, 1, KNOTS), [0, 0.2, 0.75, 1], np.log([800, 100, 7, 1.5])))


def with_calibration(weights: ArrayLike, calibration: ArrayLike | None = None) -> NDArray[np.float32]:
    """Any rising knots will do where only the costs are read."""
    return np.r_[weights, np.arange(2 + KNOTS) if calibration is None else calibration].astype(np.float32)


def merge_gated(scene: Scene, constants: NDArray[np.float32]) -> _core.Hierarchy:
    return scene.cues.merge_gated(constants)


def spread_knots(costs: list[NDArray[Any]], crowding: float) -> NDArray[Any]:
    scores = []
    for rising in costs:
        regions = np.arange(len(rising)) + 2
        falling = np.log(rising[::-1] + 1e-9) - crowding * np.log(regions)
        scores.append(np.interp(COUNTS + 0.5, regions, falling))
    return np.median(scores, axis=0) + 1e-3 * np.arange(KNOTS)


def scored(scenes: list[Scene], merge: Merger, constants: NDArray[np.float32]) -> Evaluation:
    trees = [Hierarchy(merge(scene, constants)) for scene in scenes]
    return evaluate(trees, [scene.truth for scene in scenes])


def calibrate(scenes: list[Scene], merge: Merger, weights: NDArray[Any], crowding: float) -> NDArray[Any]:
    """The default level is the one with the best integrated measure."""
    costs = [merge(scene, with_calibration(weights)).costs() for scene in scenes]
    calibration = np.r_[0, crowding, spread_knots(costs, crowding)]
    calibration[0] = scored(scenes, merge, with_calibration(weights, calibration)).summary["integrated_level"]
    return calibration
