"""python -m training.selection --data PHOTOS TRUTH TIMES [--data ...]"""

from __future__ import annotations

from argparse import ArgumentParser
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from training.selection.fit import collect, train
from training.selection.network import Selector
from training.selection.objects import Source, drawn, labelled, tiled
from training.tables import SOURCES, flat_weights, write_table

# The share of the photos to click on, the share of the steps, and the learning rate.
STAGES = ((0.2, 0.05, 8e-3), (1, 0.35, 6e-3), (1, 0.6, 5e-3))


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
    parser.add_argument("--steps", type=int, default=12_000)
    parser.add_argument("--out", type=Path, default=SOURCES / "selection" / "weights.inc")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    rng, selector, data = np.random.default_rng(0), Selector(), []
    sets = [
        (labelled(Path(photos), Path(truth)), float(times)) for photos, truth, times in options.data
    ]
    for stage, (share, steps, rate) in enumerate(STAGES):
        sources: list[Source] = []
        for photos, times in sets:
            order = np.resize(rng.permutation(len(photos)), 1 + int(share * times * len(photos)))
            sources += [photos[index] for index in order]
        sources += [partial(tiled, sources.copy())] * (len(sources) // 5)
        sources += [drawn] * (1 + len(sources) // 16)
        data += collect(sources, options.preset, flat_weights(selector) if stage else None, rng)
        train(selector, data, 1 + int(steps * options.steps), rate, rng)
    write_table(selector, options.out, "training.selection")


if __name__ == "__main__":
    main()
