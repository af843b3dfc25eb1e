"""Labels each pair of regions that the merger prices with how far people keep the two apart."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from leffort import _core
from training.fitting.scenes import Scene

PAIRS_KEPT = 1000  # From one merging of one photo.
LENGTH = len(_core.FEATURES) + len(
    _core.TERMS
)  # The column of the evidence that holds the border's length.


def node_histograms(scene: Scene, tree: Any) -> NDArray[Any]:
    """For each node, its pixels in each region of each annotator."""
    atoms, parents = tree.cut_to_count(tree.atom_count).ravel() - 1, tree.parents()
    columns = []
    for labels in np.moveaxis(scene.example.labels, 2, 0):
        count = int(labels.max()) + 1
        joint = np.bincount(atoms * count + labels.ravel(), minlength=len(parents) * count)
        columns.append(joint.reshape(-1, count))
    histograms = np.hstack(columns).astype(np.float64)
    for node, parent in enumerate(parents[:-1]):
        histograms[parent] += histograms[node]
    return histograms


def separation(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    """The share of the bit "first or second?" that an annotator's label gives away, on average.

    Merging lowers the variation of information exactly when it is under a half.
    """

    def mixing(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(xlogy(a + b, a + b) - xlogy(a, a) - xlogy(b, b))

    return np.asarray(1 - mixing(first, second).sum(1) / mixing(first.sum(1), second.sum(1))).clip(
        0, 1
    )


def labelled_pairs(
    scene: Scene, model: _core.Model, rng: np.random.Generator
) -> NDArray[np.float32]:
    """Rows of evidence, then the separation and a weight."""
    tree, nodes, rows, _ = scene.cues.record(model)
    # Long borders decide the scores, but they are few.
    weight = rows[:, LENGTH] ** 0.7
    chance = np.minimum(weight * PAIRS_KEPT / max(weight.sum(), 1), 1)
    kept = rng.random(len(rows)) < chance
    histograms = node_histograms(scene, tree)
    apart = separation(histograms[nodes[kept, 0]], histograms[nodes[kept, 1]])
    return np.column_stack([rows[kept], apart, (weight / chance)[kept]]).astype(np.float32)
