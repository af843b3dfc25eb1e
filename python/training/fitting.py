"""Fits costs, levels and difficulty on the siblings' maps of val, which they have never seen."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from leffort import Hierarchy
from leffort._detector import DATA
from leffort.difficulty import boundary_features, paper_features
from leffort.difficulty.features import measure
from leffort.difficulty.fit import fit_rows
from leffort.difficulty.scores import scored_photos
from leffort.evaluation import Truth, evaluate
from training.constants import write_constants
from training.costs import PARTS, fit_gated
from training.levels import calibrate, merge_gated, spread_knots, with_calibration
from training.paper import fit_paper, merge_paper
from training.samples import load_samples
from training.scenes import extra_samples, make_scenes, remembering, with_callers_maps, with_network

MEASURES = ("fb", "fop", "cover", "pri", "voi")


def _truth(bsds: Path, names: list[str]) -> list[Truth]:
    return [Truth.of(bsds / "groundTruth" / "val" / f"{name}.mat") for name in names]


def fit_costs(bsds: Path, runs: Path) -> None:
    """Write cpp/src/fitted."""
    val = load_samples(bsds, ["val"])
    truth = _truth(bsds, [sample.name for sample in val])
    small = remembering(runs / "fast-sibling.onnx")
    for name, make in {
        "fast": with_network(small),
        "best": with_network(remembering(runs / "best-sibling.onnx")),
        "callers_map": with_callers_maps(small),
        "no_detector": with_network(None),
    }.items():
        scenes = make_scenes(val, make)
        weights = fit_gated(scenes + make_scenes(extra_samples(val), make))
        write_constants(name, weights, calibrate(name, scenes, truth, merge_gated, weights))
    scenes = make_scenes(val, with_network(small))
    weights = fit_paper(scenes)
    write_constants("paper", weights, calibrate("paper", scenes, truth, merge_paper, weights))


def fit_difficulty(bsds: Path, runs: Path, table: Path) -> None:
    """Write the two shipped difficulty models."""
    scores = scored_photos(bsds / "images", table, "best_classic")
    known = {path.stem: f for path, f in scores.items() if path.parent.name == "val"}
    val, detector = load_samples(bsds, ["val"]), remembering(runs / "fast-sibling.onnx")
    f = np.array([known[sample.name] for sample in val])
    rows = np.array([measure(sample.image, paper_features.FINAL) for sample in val])
    fit_rows(rows, f, paper_features.FINAL, ridge=False).save(DATA / "difficulty-paper.json")
    measured = [boundary_features.boundary_features(one.image, detector(one.image)) for one in val]
    rows = np.array([[features[name] for name in boundary_features.NAMES] for features in measured])
    fit_rows(rows, f, boundary_features.NAMES).save(DATA / "difficulty-default.json")


def ablate(bsds: Path, runs: Path) -> None:
    """Print val scores with each part left out. Each half is merged by the other half's cost."""
    val = load_samples(bsds, ["val"])
    truth = _truth(bsds, [sample.name for sample in val])
    make = with_network(remembering(runs / "fast-sibling.onnx"))
    scenes, extras = make_scenes(val, make), make_scenes(extra_samples(val), make)
    print(f"| Without | {' | '.join(MEASURES)} |")
    for title, without in [
        ("nothing", []),
        ("nothing, second seed", []),
        *((part, [part]) for part in PARTS),
    ]:
        seed = int("seed" in title)
        halves = [fit_gated(scenes[start::2] + extras[start::2], without, seed) for start in (1, 0)]
        pairs = [(scene, halves[index % 2]) for index, scene in enumerate(scenes)]
        knots = spread_knots(
            [merge_gated(scene, with_calibration(own)).costs() for scene, own in pairs]
        )
        trees = [
            Hierarchy(merge_gated(scene, with_calibration(own, np.r_[0, knots])))
            for scene, own in pairs
        ]
        summary = evaluate(trees, truth).summary
        print(f"| {title} |", *(f"{summary[f'{name}_ods']:.3f} |" for name in MEASURES), flush=True)
