"""Fits the seven constants of the paper's cost by direct search on the region measures."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from leffort import _core
from leffort.evaluation.curves import f_measure
from training.levels import COUNTS, spread_knots, with_calibration
from training.scenes import Scene

START = [0.034, 0.016, 0.003, 0.01, 0.03, 0.4, 5]  # In the order of `PaperEffort::Weights`.


def merge_paper(scene: Scene, constants: NDArray[np.float32]) -> _core.Hierarchy:
    return scene.cues.merge_paper(constants)


def fit_paper(scenes: list[Scene]) -> NDArray[Any]:
    def badness(logs: NDArray[Any]) -> float:
        trees = [merge_paper(scene, with_calibration(np.exp(logs))) for scene in scenes]
        knots = spread_knots([tree.costs() for tree in trees])
        prices = np.exp(knots[(COUNTS > 6) & (COUNTS < 50)])
        scores = [_scores(tree, scene, prices) for tree, scene in zip(trees, scenes, strict=True)]
        cover, _, pri, voi, precision, recall = np.mean(scores, axis=0).T
        return float(voi.min() / 4 - cover.max() - pri.max() - f_measure(recall, precision).max())

    start = np.log(START)
    options = {
        "maxfev": 30,
        "initial_simplex": np.vstack([start, start + 0.6 * np.eye(len(start))]),
    }
    # The measures hardly see specks, but users do.
    bounds = [(None, 0)] * (len(start) - 1) + [(np.log(4), None)]
    return np.exp(minimize(badness, start, method="Nelder-Mead", bounds=bounds, options=options).x)


def _scores(tree: _core.Hierarchy, scene: Scene, prices: NDArray[Any]) -> list[tuple[float, ...]]:
    finest = tree.cut_at_cost(prices[0], 0) - 1
    scorer = _core.RegionScorer(finest, scene.truth.segmentations)
    inside = np.unique(finest, return_index=True)[1]
    return [scorer.score(tree.cut_at_cost(price, 0).take(inside) - 1)[0] for price in prices]
