"""Runs the paper's study on BSDS500 and makes its table, its plots and a gallery."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from leffort._input.pixels import read_image
from leffort._output.figures import figure_bytes, new_figure
from leffort._output.tables import csv_text
from leffort._support.extras import needs_extra
from leffort.difficulty import study
from leffort.difficulty.estimate import Difficulty, estimate_difficulty
from leffort.difficulty.scores import scored_photos
from leffort.difficulty.transformer import DifficultyFeatures

with needs_extra("study", "the difficulty study"):
    from scipy import stats
    from sklearn.metrics import r2_score

GALLERY_COLUMNS = 5


def report_study(
    bsds: Path, table: Path, column: str | None, repeats: int
) -> tuple[str, dict[str, bytes | str]]:
    """Fits on val, as the paper does, and scores on test. Returns the main rows, and the files."""
    scores = scored_photos(bsds / "images", table, column)
    val, test = (
        [path for path in scores if path.parent.name == split] for split in ("val", "test")
    )
    if len(val) < 40 or len(test) < 2:
        raise ValueError(
            f"{table} must score at least 40 photos of images/val and 2 of images/test"
        )
    rows, test_rows = (DifficultyFeatures().transform(paths) for paths in (val, test))
    f, test_f = (np.array([scores[path] for path in paths]) for paths in (val, test))

    models = study.candidates()
    errors = study.cross_validate(models, rows, f, repeats)
    default = [estimate_difficulty(path).expected_f for path in test]
    predicted = [*study.predictions(models, rows, f, test_rows), np.array(default)]
    results: dict[str, Any] = {
        "stage": [*(model.stage for model in models), "leffort"],
        "model": [*(model.name for model in models), "default"],
        "predictors": [*(len(model.columns) for model in models), np.nan],
        "val_cv_mse": [*errors, np.nan],
        "test_mse": [np.square(one - test_f).mean() for one in predicted],
        "test_r2": [r2_score(test_f, one) for one in predicted],
        "test_spearman": [
            stats.spearmanr(one, test_f)[0] if np.ptp(one) else np.nan for one in predicted
        ],
    }
    return _main_rows(results), {
        "study.csv": csv_text(results),
        "transforms.png": _plot_transforms(f),
        "errors.png": _plot_errors(results),
        "gallery.png": _plot_gallery(dict(zip(test, default, strict=True)), scores),
    }


def _main_rows(results: Mapping[str, Any]) -> str:
    """The baselines, and the winner of each stage."""
    lines = [f"{'':42}val CV MSE  test MSE  test R2  Spearman"]
    rows = list(zip(*results.values(), strict=True))
    for stage in dict.fromkeys(results["stage"]):
        entries = [row for row in rows if row[0] == stage]
        for row in entries if stage == "baseline" else [min(entries, key=lambda row: row[3])]:
            lines.append(
                "{:10}{:32}{:10.5f}{:10.5f}{:9.2f}{:10.2f}".format(*row[:2], *row[3:]).replace(
                    "nan", "  -"
                )
            )
    return "\n".join(lines)


def _plot_transforms(f: study.Array) -> bytes:
    figure = new_figure(13, 3.4)
    for axes, (name, transform) in zip(
        figure.subplots(1, 4), study.TRANSFORMS.items(), strict=True
    ):
        correlation = stats.probplot(transform(f), plot=axes)[1][2]
        axes.set_title(f"{name}: r = {correlation:.3f}")
    return figure_bytes(figure)


def _plot_errors(results: Mapping[str, Any]) -> bytes:
    figure = new_figure(8, 4.5)
    axes = figure.subplots()
    for stage, style in {
        "baseline": "ks",
        "PCR": ".-",
        "round 1": "o",
        "round 2": "^",
        "final": "r*",
    }.items():
        chosen = np.array(results["stage"]) == stage
        axes.plot(
            *(np.array(results[key])[chosen] for key in ("predictors", "val_cv_mse")),
            style,
            label=stage,
        )
    axes.set(xlabel="Predictors", ylabel="Cross-validated mean squared error of F")
    axes.legend()
    return figure_bytes(figure)


def _plot_gallery(estimates: Mapping[Path, float], scores: Mapping[Path, float]) -> bytes:
    figure = new_figure(13, 7)
    for row, label in zip(
        figure.subplots(3, GALLERY_COLUMNS), ("easy", "fair", "hard"), strict=True
    ):
        photos = sorted(
            (one for one, f in estimates.items() if Difficulty(f).label == label),
            key=estimates.__getitem__,
            reverse=True,
        )
        for axes in row:
            axes.axis("off")
        for axes, photo in zip(
            row, photos[:: max(1, len(photos) // GALLERY_COLUMNS)], strict=False
        ):
            axes.imshow(read_image(photo))
            axes.set_title(
                f"{label}: expected {estimates[photo]:.2f}, true {scores[photo]:.2f}", fontsize=9
            )
    return figure_bytes(figure)
