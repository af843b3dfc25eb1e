"""Fits the default difficulty model to BSDS500 train and val and to model-labelled photos."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import r2_score

from leffort._input.photos import Photos
from leffort._support.parallel import map_all
from leffort.difficulty.default_features import NAMES
from leffort.difficulty.features import measure
from leffort.difficulty.scores import scored_photos
from training.difficulty.fit import Scored, cross_validated, fit
from training.difficulty.labels import model_labels


def measured(scores: Mapping[Path, float]) -> Scored:
    rows = map_all(lambda photo: measure(photo, NAMES), scores, progress="measuring")
    return Scored(np.array(rows), np.array(list(scores.values())))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = ArgumentParser("python -m training.difficulty", description=__doc__)
    add = parser.add_argument
    add("out", type=Path, help="the JSON file to write")
    add("bsds", type=Path, help="holds images/train and images/val")
    add("scores", type=Path, help="a table of those photos' real scores")
    add("--column", default="best_classic", help="the scores' heading (default: best_classic)")
    add("--photos", type=Path, nargs="+", required=True, help="folders or files to model-label")
    add("--teacher", default="best", help="a preset or model file (default: best)")
    add("--runs", type=Path, default=Path("runs"), help="keeps the model labels")
    options = parser.parse_args(arguments)

    scores = scored_photos(options.bsds / "images", options.scores, options.column)
    real = measured({one: f for one, f in scores.items() if one.parent.name in ("train", "val")})
    photos = [photo.readable_path() for photo in Photos(options.photos)]
    pool = measured(model_labels(photos, options.teacher, options.runs / "difficulty"))
    fit(real, pool).save(options.out)
    estimates = cross_validated(real, pool)
    print(
        f"{len(real.f)} real scores and {len(pool.f)} model labels. Cross-validated Spearman "
        f"{spearmanr(estimates, real.f)[0]:.3f} and R² {r2_score(real.f, estimates):.3f}."
    )


if __name__ == "__main__":
    main()
