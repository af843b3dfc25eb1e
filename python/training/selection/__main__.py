"""python -m training.selection --data PHOTOS TRUTH TIMES [--data ...]"""

from __future__ import annotations

from argparse import ArgumentParser
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from leffort import _core
from training.selection.fit import Networks, collect, train
from training.selection.objects import Source, drawn, labelled, tiled
from training.tables import SOURCES, flat_weights, load_flat, write_table

RATE = 1.7e-3
TRACER_STEPS = 2  # For each of the selector's, which takes twice as long.


def main() -> None:
    parser = ArgumentParser(description="Fit the selector to simulated clicks and boxes.")
    parser.add_argument(
        "--data",
        nargs=3,
        action="append",
        required=True,
        metavar=("PHOTOS", "TRUTH", "TIMES"),
        help="a folder, its masks or COCO file, and how often each photo is used in a stage",
    )
    parser.add_argument("--preset", nargs="+", default=["fast"], help="to draw each tree's from")
    parser.add_argument("--stages", type=int, default=2, help="each clicks anew, and then trains")
    parser.add_argument("--steps", type=int, default=2000, help="in each stage")
    parser.add_argument("--fresh", action="store_true", help="do not start from the built weights")
    parser.add_argument("--out", type=Path, default=SOURCES / "selection" / "weights.inc")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    rng, networks, data = np.random.default_rng(0), Networks(), []
    if not options.fresh:
        load_flat(networks, _core.SelectionRehearsal(None).weights())
    sets = [
        (labelled(Path(photos), Path(truth)), float(times)) for photos, truth, times in options.data
    ]
    for _ in range(options.stages):
        sources: list[Source] = []
        for photos, times in sets:
            order = np.resize(rng.permutation(len(photos)), 1 + int(times * len(photos)))
            sources += [photos[index] for index in order]
        sources += [partial(tiled, sources.copy())] * (len(sources) // 12)
        sources += [drawn] * (1 + len(sources) // 16)
        data += collect(sources, options.preset, flat_weights(networks), rng)
        train(networks, networks.selector, data, options.steps, RATE, rng)
        train(networks, networks.tracer, data, TRACER_STEPS * options.steps, RATE, rng)
        write_table(networks, options.out, "training.selection")


if __name__ == "__main__":
    main()
