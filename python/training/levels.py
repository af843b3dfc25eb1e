"""Fits the `Calibration` that spreads the useful costs over the levels from 0 to 1."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import Hierarchy, _core
from leffort.evaluation import evaluate
from training.scenes import Scene

Merger = Callable[[Scene, NDArray[np.float32]], _core.Hierarchy]

KNOTS = 25
# The median photo's regions at evenly spaced levels. Steps are finest near people's 20.
COUNTS = np.exp(np.interp(np.linspace(0, 1, KNOTS), [0, 0.2, 0.75, 1], np.log([800, 100, 7, 1.5])))


def with_calibration(
    weights: ArrayLike, calibration: ArrayLike | None = None
) -> NDArray[np.float32]:
    """Any rising knots will do where only the costs are read."""
    return np.r_[weights, np.arange(1 + KNOTS) if calibration is None else calibration].astype(
        np.float32
    )


def merge_gated(scene: Scene, constants: NDArray[np.float32]) -> _core.Hierarchy:
    return scene.cues.merge_gated(constants)


def spread_knots(costs: list[NDArray[Any]]) -> NDArray[Any]:
    each = [
        np.interp(COUNTS + 0.5, np.arange(len(one)) + 2, np.log(one[::-1] + 1e-9)) for one in costs
    ]
    return np.asarray(np.median(each, axis=0) + 1e-3 * np.arange(KNOTS))


def calibrate(name: str, scenes: list[Scene], merge: Merger, weights: NDArray[Any]) -> NDArray[Any]:
    """The default level is the one with the best integrated measure."""
    knots = spread_knots([merge(scene, with_calibration(weights)).costs() for scene in scenes])
    trees = [
        Hierarchy(merge(scene, with_calibration(weights, np.r_[0, knots]))) for scene in scenes
    ]
    summary = evaluate(trees, [scene.truth for scene in scenes]).summary
    print(
        name,
        *(f"{key} {value:.4f}" for key, value in summary.items() if key.endswith("_ods")),
        flush=True,
    )
    return np.asarray(np.r_[summary["integrated_level"], knots])
