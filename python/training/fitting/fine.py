"""Searches for the constants of cpp/src/fine/weights.cpp, and prints them.

It weighs the error of fine cuts against the number of atoms, which sets their time.
"""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import leffort
from leffort import _core
from leffort._input.photos import Photos
from leffort._models.detector import detector_for
from leffort.evaluation import Truth, superpixel_measures
from training.data.collages import Array, composite, mosaic
from training.data.sources import working_copy

# Scores cannot see what these do: how borders look, the worst case, and what a level means.
CHOSEN_BY_HAND = {"sideways", "steepest", "cell", "least_area", "budget", "halfway", "settled"}


@dataclass(frozen=True)
class Case:
    image: Array
    truth: Truth
    counts: Sequence[int]
    objects: _core.Hierarchy
    boundary: Array

    @staticmethod
    def of(image: Array, truth: Any, counts: Sequence[int], seen: Array | None = None) -> Case:
        """The network is shown `seen`, if that is given."""
        network = detector_for("fast", 1)
        small = working_copy(np.ascontiguousarray(image if seen is None else seen))
        maps = network(small)
        objects = _core.Scene(small, lambda _: maps, None, network.model).merge_gated(network.model)
        return Case(np.ascontiguousarray(image), Truth.of(truth), counts, objects, maps[0])

    def losses(self, constants: dict[str, float]) -> list[float]:
        """At each count, the error, the variance lost and the border missed; then the atoms."""
        model = detector_for("fast", 1).model
        tree = _core.refine(self.image, self.objects, self.boundary, model, constants)
        cuts = (tree.cut_to_count(count) for count in self.counts)
        measured = [superpixel_measures(cut, self.truth, self.image) for cut in cuts]
        names = "asa", "explained_variance", "border_found"
        return [*(1 - one[name] for one in measured for name in names), tree.atom_count]


def small_cases(val: Sequence[tuple[Array, Truth]]) -> list[Case]:
    """Turned, and shown with red and blue swapped, since the networks have met val."""
    turned = [(np.rot90(image), list(map(np.rot90, one.segmentations))) for image, one in val]
    return [Case.of(image, truth, (200, 1200, 5000), image[..., ::-1]) for image, truth in turned]


def large_cases(val: Sequence[tuple[Array, Truth]], photos: Sequence[Array]) -> list[Case]:
    rng = np.random.default_rng(0)
    firsts = [truth.segmentations[0] for _, truth in val]
    outlines = [mask for one in firsts if 0.03 < (mask := one == one[160, 160]).mean() < 0.4]
    cases = [Case.of(*composite(photos, outlines, rng), (300, 2000)) for _ in range(3)]
    wide = [index for index, one in enumerate(firsts) if one.shape[0] < one.shape[1]][:49]
    tiles = mosaic([val[index][0] for index in wide], 7)
    labels = mosaic([firsts[index] + 1000 * index for index in wide], 7)
    return [*cases, Case.of(tiles, labels, (1200, 12_000))]


def search(cases: Sequence[Case], generations: int) -> dict[str, float]:
    """Each loss counts by its logarithm; the atoms count as a third of all the others together."""
    import cma

    start = _core.fine_constants(cases[0].image[..., 0].size)
    free = [name for name, value in start.items() if value and name not in CHOSEN_BY_HAND]

    def constants(logs: Array) -> dict[str, float]:
        return start | {name: start[name] * np.exp(x) for name, x in zip(free, logs, strict=True)}

    def badness(logs: Array, batch: Sequence[Case]) -> float:
        *errors, atoms = np.log(np.mean([case.losses(constants(logs)) for case in batch], axis=0))
        return float(np.mean(errors) + atoms / 3)

    options = {"popsize": 10, "seed": 1, "CMA_diagonal": True, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy(np.zeros(len(free)), 0.3, options)
    batches = -(-len(cases) // 25)
    for generation in range(generations):
        trials, batch = strategy.ask(), cases[generation % batches :: batches]
        strategy.tell(trials, [badness(logs, batch) for logs in trials])
    return constants(strategy.mean)


def main() -> None:
    parser = ArgumentParser("python -m training.fitting.fine", description=__doc__)
    parser.add_argument("bsds", type=Path, help="holds images and groundTruth; val is used")
    parser.add_argument("--large", type=Path, metavar="PHOTOS", help="fit for large ones instead")
    parser.add_argument("--generations", type=int, default=30)
    options = parser.parse_args()
    val = [
        (leffort.read_image(path), Truth.of(options.bsds / "groundTruth/val" / f"{path.stem}.mat"))
        for path in sorted((options.bsds / "images/val").glob("*.jpg"))
    ]
    photos = (
        [leffort.read_image(one.path) for one in Photos(options.large)] if options.large else []
    )
    cases = large_cases(val, photos) if photos else small_cases(val)
    for name, value in search(cases, options.generations).items():
        print(f"{name:14}{value:.3g}")


if __name__ == "__main__":
    main()
