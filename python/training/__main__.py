"""From BSDS500 to every file that leffort ships: python -m training BSDS_DIR SCORES_CSV."""

from __future__ import annotations

import shutil
from argparse import ArgumentParser
from pathlib import Path

from leffort._models.presets import DATA
from training.fitting import ablate, fit_costs, fit_difficulty
from training.schedule import train_networks

STAGES = ("networks", "costs", "difficulty", "ablation")


def main() -> None:
    parser = ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("bsds", type=Path, help="holds images and groundTruth")
    parser.add_argument("scores", type=Path, help="each photo's best_classic F, for difficulty")
    parser.add_argument(
        "--runs", type=Path, default=Path("runs"), help="for checkpoints and caches"
    )
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES[:3])
    options = parser.parse_args()
    if "networks" in options.stages:
        train_networks(options.bsds, options.runs)
        for name in ("fast.onnx", "best.onnx"):
            shutil.copyfile(options.runs / name, DATA / name)
    if "costs" in options.stages:
        fit_costs(options.bsds, options.runs)
    if "difficulty" in options.stages:
        fit_difficulty(options.bsds, options.runs, options.scores)
    if "ablation" in options.stages:
        ablate(options.bsds, options.runs)


if __name__ == "__main__":
    main()
