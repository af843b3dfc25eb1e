"""Spreads the useful costs over the levels from 0 to 1, and chooses the default cut."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import Hierarchy, _core
from leffort.evaluation import Evaluation, evaluate
from training.fitting.scenes import Scene
from training.metadata import Entries, as_model

# The median photo's regions at evenly spaced levels. Steps are finest near people's 20.
COUNTS = np.exp(
    np.interp(np.linspace(0, 1, _core.KNOT_COUNT), [0, 0.2, 0.75, 1], np.log([800, 100, 7, 1.5]))
)
# Boundary measures favour finer cuts than region measures do. A gain of this much in any one
# counts the same.
UNITS = {"fb": 0.02, "fop": 0.03, "cover": 0.025, "voi": -0.18}


def uncalibrated(cost: str) -> Entries:
    """Any rising knots will do where only the costs are read."""
    return {f"{cost}.default_level": 0, f"{cost}.knots": np.arange(len(COUNTS))}


def merge_all(scenes: Sequence[Scene], entries: Entries, cost: str) -> list[_core.Hierarchy]:
    model = as_model(entries)
    merge = _core.Scene.merge_paper if cost == "paper" else _core.Scene.merge_gated
    return [merge(scene.cues, model) for scene in scenes]


def spread_knots(trees: Sequence[_core.Hierarchy]) -> NDArray[Any]:
    logs = [np.log(tree.costs()[::-1] + 1e-9) for tree in trees if tree.atom_count > 1]
    each = [np.interp(COUNTS + 0.5, np.arange(len(one)) + 2, one) for one in logs]
    return np.asarray(np.median(each, axis=0) + 1e-3 * np.arange(len(COUNTS)))


def score(scenes: Sequence[Scene], entries: Entries, cost: str) -> Evaluation:
    trees = [Hierarchy(tree) for tree in merge_all(scenes, entries, cost)]
    return evaluate(trees, [scene.example.truth for scene in scenes], levels=49)


def balanced_level(scored: Evaluation) -> float:
    """Squaring each measure's shortfall from its own best keeps any one from being given up."""
    merits = [scored.per_level[measure] / unit for measure, unit in UNITS.items()]
    shortfall = sum((merit.max() - merit) ** 2 for merit in merits)
    return float(scored.per_level["level"][np.argmin(shortfall)])


def calibrate(scenes: Sequence[Scene], entries: Entries, cost: str) -> tuple[Entries, Evaluation]:
    entries = {**entries, f"{cost}.knots": spread_knots(merge_all(scenes, entries, cost))}
    scored = score(scenes, entries, cost)
    return {**entries, f"{cost}.default_level": balanced_level(scored)}, scored
