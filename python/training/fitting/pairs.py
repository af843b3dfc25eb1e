"""Labels each pair of regions that the merger prices with how far people keep the two apart."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import xlogy

from leffort import _core
from training.fitting.scenes import Scene

NATS_FOR_A_CRACK = 6  # What a border is worth beside the variation of information.
SPECK_AREA = 120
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


def _mixing(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(xlogy(a + b, a + b) - xlogy(a, a) - xlogy(b, b))


def separation(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    """The share of the bit "first or second?" that an annotator's label gives away, on average.

    Merging lowers the variation of information exactly when it is under a half.
    """
    shared = _mixing(first, second).sum(1) / _mixing(first.sum(1), second.sum(1))
    return np.asarray(1 - shared).clip(0, 1)


def drawn_share(scene: Scene, tree: Any, nodes: NDArray[Any]) -> NDArray[Any]:
    """The mean of the example's `drawn` along the border of each pair of nodes."""
    atoms, parents = tree.cut_to_count(tree.atom_count) - 1, tree.parents()
    members = np.eye(len(parents), tree.atom_count, dtype=bool)
    for node, parent in enumerate(parents[:-1]):
        members[parent] |= members[node]
    parts = []
    for before, after in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        is_crack = atoms[before] != atoms[after]
        parts.append(
            [one[is_crack] for one in (atoms[before], atoms[after], scene.example.drawn[after])]
        )
    first, second, drawn = map(np.concatenate, zip(*parts, strict=True))
    ones, others = (members[side].astype(np.float32) for side in nodes.T)

    def summed(values: NDArray[Any]) -> NDArray[Any]:
        borders = csr_array((values, (first, second)), (tree.atom_count,) * 2)
        return np.asarray(((ones @ (borders + borders.T)) * others).sum(1))

    return summed(drawn) / summed(np.ones_like(drawn))


def labelled_pairs(
    scene: Scene, model: _core.Model, rng: np.random.Generator
) -> NDArray[np.float32]:
    """Rows of evidence, then how far the two should stay apart, and a weight."""
    tree, nodes, rows, _ = scene.cues.record(model)
    # Long borders decide the scores, but they are few.
    weight = rows[:, LENGTH] ** 0.7
    chance = np.minimum(weight * PAIRS_KEPT / max(weight.sum(), 1), 1)
    kept = rng.random(len(rows)) < chance
    histograms = node_histograms(scene, tree)
    first, second = histograms[nodes[kept].T]
    apart = separation(first, second)
    # Region measures hardly see a small region, so there the boundary measure decides.
    areas = np.array([first.sum(1), second.sum(1)]) / scene.example.labels.shape[2]
    as_regions, as_border = _mixing(*areas), NATS_FOR_A_CRACK * rows[kept, LENGTH]
    # A speck on a drawn line is near that line all round, yet nobody wants it.
    drawn = drawn_share(scene, tree, nodes[kept]) / (1 + (SPECK_AREA / areas.min(0)) ** 2)
    apart += (drawn - apart) * as_border / (as_border + as_regions)
    return np.column_stack([rows[kept], apart, (weight / chance)[kept]]).astype(np.float32)
