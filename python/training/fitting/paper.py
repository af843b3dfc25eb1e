"""Fits the seven constants of the paper's cost by direct search on the region measures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from leffort import _core
from leffort.evaluation.curves import f_measure
from training.fitting.levels import COUNTS, merge_all, spread_knots, uncalibrated
from training.fitting.scenes import Scene
from training.metadata import Entries

START = {
    "color_entropy": 0.034,
    "texture_entropy": 0.016,
    "contrast": 0.003,
    "end_share": 0.01,
    "corner_share": 0.03,
    "flank_discount": 0.4,
    "speck_area": 5,
}


def fit_paper(entries: Entries, scenes: Sequence[Scene]) -> Entries:
    def trial(logs: NDArray[Any]) -> Entries:
        weights = {f"paper.{name}": np.exp(log) for name, log in zip(START, logs, strict=True)}
        return {**entries, **weights, **uncalibrated("paper")}

    def badness(logs: NDArray[Any]) -> float:
        trees = merge_all(scenes, trial(logs), "paper")
        knots = spread_knots(trees)
        prices = np.exp(knots[(COUNTS > 6) & (COUNTS < 50)])
        scores = [_scores(tree, scene, prices) for tree, scene in zip(trees, scenes, strict=True)]
        cover, _, pri, voi, precision, recall = np.mean(scores, axis=0).T
        return float(voi.min() / 4 - cover.max() - pri.max() - f_measure(recall, precision).max())

    start = np.log(list(START.values()))
    options = {
        "maxfev": 30,
        "initial_simplex": np.vstack([start, start + 0.6 * np.eye(len(start))]),
    }
    # The measures hardly see specks, but users do.
    bounds = [(None, 0)] * (len(start) - 1) + [(np.log(4), np.log(100))]
    return trial(minimize(badness, start, method="Nelder-Mead", bounds=bounds, options=options).x)


def _scores(tree: _core.Hierarchy, scene: Scene, prices: NDArray[Any]) -> list[tuple[float, ...]]:
    finest = tree.cut_at_cost(prices[0], 0) - 1
    scorer = _core.RegionScorer(finest, scene.example.truth.segmentations)
    inside = np.unique(finest, return_index=True)[1]
    return [scorer.score(tree.cut_at_cost(price, 0).take(inside) - 1)[0] for price in prices]
