"""Fits costs, levels and difficulty, on maps from networks that never saw the photo."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np

from leffort import Hierarchy
from leffort._models.detector import DATA, Detector
from leffort.difficulty import boundary_features, paper_features
from leffort.difficulty.features import measure
from leffort.difficulty.fit import fit_rows
from leffort.difficulty.scores import scored_photos
from leffort.evaluation import evaluate
from training.constants import write_constants
from training.costs import PARTS, fit_gated
from training.levels import calibrate, merge_gated, spread_knots, with_calibration
from training.paper import fit_paper, merge_paper
from training.samples import Sample, load_samples
from training.scenes import (
    Maker,
    Scene,
    extra_samples,
    make_scenes,
    remembering,
    with_callers_maps,
    with_network,
)

Unseen = list[tuple[list[Sample], Detector]]
MEASURES = ("fb", "fop", "cover", "pri", "voi")


def unseen_by_fast(bsds: Path, runs: Path) -> Unseen:
    """Val, then the two halves of train, each with a small network that never trained on it."""
    train, val = load_samples(bsds, ["train"]), load_samples(bsds, ["val"])
    parts = {"sibling": val, "fold0": train[::2], "fold1": train[1::2]}
    return [(samples, remembering(runs / f"fast-{name}.onnx")) for name, samples in parts.items()]


def _scenes(unseen: Unseen, maker: Callable[[Detector], Maker]) -> tuple[list[Scene], list[Scene]]:
    """The photos themselves, and the extra ones that only the cost learns from."""
    photos, extras = [], []
    for samples, detector in unseen:
        photos += make_scenes(samples, maker(detector))
        extras += make_scenes(extra_samples(samples), maker(detector))
    return photos, extras


def fit_costs(bsds: Path, runs: Path) -> None:
    """Write cpp/src/fitted."""
    unseen = unseen_by_fast(bsds, runs)
    val, sibling = unseen[0]
    sources: dict[str, tuple[Unseen, Callable[[Detector], Maker]]] = {
        "fast": (unseen, with_network),
        "best": ([(val, remembering(runs / "best-sibling.onnx"))], with_network),
        "callers_map": (unseen[:2], with_callers_maps),
        "no_detector": (unseen[1:], lambda _: with_network(None)),
    }
    for name, source in sources.items():
        photos, extras = _scenes(*source)
        weights = fit_gated(photos + extras)
        write_constants(name, weights, calibrate(name, photos, merge_gated, weights))
    photos = make_scenes(val, with_network(sibling))
    weights = fit_paper(photos[::2])
    write_constants("paper", weights, calibrate("paper", photos, merge_paper, weights))


def fit_difficulty(bsds: Path, runs: Path, table: Path) -> None:
    """Write the two shipped difficulty models. The paper's, like theirs, is fitted on val."""
    scores = scored_photos(bsds / "images", table, "best_classic")
    known = {path.stem: f for path, f in scores.items()}
    unseen = unseen_by_fast(bsds, runs)
    val = unseen[0][0]
    rows = np.array([measure(sample.image, paper_features.FINAL) for sample in val])
    f = np.array([known[sample.name] for sample in val])
    fit_rows(rows, f, paper_features.FINAL, ridge=False).save(DATA / "difficulty-paper.json")

    pairs = [(sample, detector) for samples, detector in unseen for sample in samples]
    measured = [
        boundary_features.boundary_features(one.image, detect(one.image)) for one, detect in pairs
    ]
    rows = np.array([[one[name] for name in boundary_features.DEFAULT] for one in measured])
    f = np.array([known[sample.name] for sample, _ in pairs])
    fit_rows(rows, f, boundary_features.DEFAULT).save(DATA / "difficulty-default.json")


def ablate(bsds: Path, runs: Path) -> None:
    """Print val scores with each part left out of a cost that is then fitted on train."""
    (val, sibling), *train = unseen_by_fast(bsds, runs)
    held_out = make_scenes(val, with_network(sibling))
    photos, extras = _scenes(train, with_network)
    trials: dict[str, list[str]] = {"nothing": [], "nothing, second seed": []}
    trials |= {part: [part] for part in PARTS}
    print(f"| Without | {' | '.join(MEASURES)} |")
    for title, without in trials.items():
        weights = fit_gated(photos + extras, without, seed=int("seed" in title))
        knots = spread_knots(
            [merge_gated(one, with_calibration(weights)).costs() for one in photos]
        )
        constants = with_calibration(weights, np.r_[0, knots])
        trees = [Hierarchy(merge_gated(scene, constants)) for scene in held_out]
        summary = evaluate(trees, [scene.truth for scene in held_out]).summary
        print(f"| {title} |", *(f"{summary[f'{name}_ods']:.3f} |" for name in MEASURES), flush=True)
