"""Checks figures on the BSDS500 test split, which the everyday tests leave alone.

Run it before a release, and never to choose between designs.
"""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

import numpy as np

from common import BSDS, SHARED, heading, row
from leffort import evaluation
from leffort.difficulty.report import report_study

Gate = tuple[str, float, float, float]  # A figure's name, its value and its bounds.
GOLDEN, TRUTH = SHARED / "golden", BSDS / "groundTruth" / "test"
PUBLISHED_HUMAN = {
    "fb": 0.803,
    "fop": 0.556,
    "fop_p": 0.6724,
    "fop_r": 0.4739,
    "cover": 0.722,
    "pri": 0.877,
    "voi": 1.169,
}
# The columns of each official file that are held to it, and how closely.
OFFICIAL = {
    "eval_bdry": ({3: "fb_ods", 6: "fb_ois", 7: "ap"}, 5e-4),
    "eval_cover": ({1: "cover_ods", 2: "cover_ois", 3: "cover_best"}, 1e-5),
    "eval_RI_VOI": ({1: "pri_ods", 2: "pri_ois", 4: "voi_ods", 5: "voi_ois"}, 1e-5),
}


def near(name: str, value: float, wanted: float, within: float) -> Gate:
    return name, value, wanted - within, wanted + within


def fast_preset() -> Iterator[Gate]:
    scores = evaluation.benchmark(BSDS, "test", levels=19).summary
    for measure, floor in {"fb": 0.80, "fop": 0.46, "cover": 0.675}.items():
        yield f"`fast` {measure}", scores[f"{measure}_ods"], floor, 1
    yield "`fast` voi", scores["voi_ods"], 0, 1.26


def default_difficulty() -> Iterator[Gate]:
    table = report_study(BSDS, GOLDEN / "best_f_per_image.csv", "best_classic", 1)[1]["study.csv"]
    rows = {one["model"]: one for one in csv.DictReader(io.StringIO(str(table)))}
    yield "default difficulty, Spearman", float(rows["default"]["test_spearman"]), 0.7, 1
    yield "default difficulty, R²", float(rows["default"]["test_r2"]), 0.45, 1
    yield "paper's difficulty, Spearman", float(rows["Cb, De, Cf"]["test_spearman"]), 0.3, 1


def gpb_ucm() -> Iterator[Gate]:
    scored = evaluation.evaluate(GOLDEN / "gpb-ucm" / "test", TRUTH)
    official = GOLDEN / "gpb-ucm" / "test_eval"
    for file, (columns, within) in OFFICIAL.items():
        figures = np.loadtxt(official / f"{file}.txt")
        for column, name in columns.items():
            yield near(f"gPb-UCM {name}", scored.summary[name], figures[column], within)
    for file, names in {"eval_cover_th": ["cover"], "eval_RI_VOI_thr": ["pri", "voi"]}.items():
        curves = np.column_stack([scored.per_level[name] for name in names])
        error = np.abs(curves - np.loadtxt(official / f"{file}.txt")[:, 1:]).max()
        yield f"gPb-UCM {file}, largest error", error, 0, 1e-5
    rows = np.loadtxt(GOLDEN / "fop_gpb_test.csv", delimiter=",", skiprows=1)
    ours = [
        np.asarray(scored.images[str(int(name))].regions)[round(100 * level) - 1, 4:]
        for name, level in rows[:, :2]
    ]
    yield "gPb-UCM Fop of each image, largest error", np.abs(ours - rows[:, 3:]).max(), 0, 1e-5
    yield near("gPb-UCM fop_ods", scored.summary["fop_ods"], 0.3484, 2e-4)


def people() -> Iterator[Gate]:
    scores = evaluation.human_scores(TRUTH)
    for name, published in PUBLISHED_HUMAN.items():
        yield near(f"human {name}", scores[name], published, 6e-4)


def main() -> bool:
    heading("Figure", "Value", "From", "To", "Holds")
    failed = False
    for gates in (fast_preset, default_difficulty, gpb_ucm, people):
        for name, value, low, high in gates():
            holds = low <= value <= high
            row(name, *(f"{one:.6g}" for one in (value, low, high)), "yes" if holds else "NO")
            failed |= not holds
    return failed


if __name__ == "__main__":
    raise SystemExit(main())
