"""Fits the five constants of the paper's cost by direct search on the region measures."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from leffort import _core
from leffort.evaluation.curves import f_measure
from training.levels import COUNTS, spread_knots, with_calibration
from training.scenes import Scene

START = [0.01, 0.01, 0.001, 0.05, 0.05]  # In the order of `PaperEffort::Weights`.


def merge_paper(scene: Scene, constants: NDArray[np.float32]) -> _core.Hierarchy:
    return scene.cues.merge_paper(constants, True)


def fit_paper(scenes: list[Scene]) -> NDArray[Any]:
    """The search merges basins, which is quicker than pixels and ends in much the same regions."""
    scorers, pixels = [], []
    for scene in scenes:
        tree = scene.cues.merge_paper(with_calibration(START), False)
        atoms = tree.cut_to_count(tree.atom_count) - 1
        scorers.append(_core.RegionScorer(atoms, scene.truth.segmentations))
        pixels.append(np.unique(atoms, return_index=True)[1])

    def badness(logs: NDArray[Any]) -> float:
        trees = [scene.cues.merge_paper(with_calibration(np.exp(logs)), False) for scene in scenes]
        prices = np.exp(spread_knots([tree.costs() for tree in trees])[(COUNTS > 6) & (COUNTS < 50)])
        scores = [
            [scorer.score(tree.cut_at_cost(price, 0).take(inside) - 1)[0] for price in prices]
            for tree, scorer, inside in zip(trees, scorers, pixels, strict=True)
        ]
        cover, _, pri, voi, precision, recall = np.mean(scores, axis=0).T
        return float(voi.min() / 4 - cover.max() - pri.max() - f_measure(recall, precision).max())

    start = np.log(START)
    options = {"maxfev": 70, "initial_simplex": np.vstack([start, start + np.eye(len(start))])}
    return np.asarray(np.exp(minimize(badness, start, method="Nelder-Mead", options=options).x))
