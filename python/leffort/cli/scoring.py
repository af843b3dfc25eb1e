"""The evaluate and benchmark commands."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from leffort import evaluation
from leffort._output.figures import check_figure_path
from leffort._support.files import prepare_folder
from leffort.cli.printing import printable
from leffort.evaluation.human import OneAnnotatorError
from leffort.evaluation.scoring import RADIUS

_MEASURES = {"fb": "Fb", "fop": "Fop", "cover": "Covering", "pri": "PRI", "voi": "VOI"}
_OTHERS = {
    "ap": "average precision",
    "precision_at_half_recall": "precision at recall 0.5",
    "cover_best": "best covering",
    "integrated_ods": "integrated measure",
    "integrated_level": "  at level",
    "seconds_per_image": "seconds per image",
}
_NEED_A_SWEEP = {"ap", "integrated_level"}


def evaluate(options: Namespace) -> None:
    shared = _prepare(options)
    names = [folder.resolve().name for folder in options.results]
    if len(set(names)) < len(names):
        names = [f"{index}-{name}" for index, name in enumerate(names, 1)]
    methods = {
        name: evaluation.evaluate(
            folder,
            options.truth,
            levels=options.levels,
            kind=options.kind,
            nms=options.nms,
            **shared,
        )
        for name, folder in zip(names, options.results, strict=True)
    }
    _report(methods, options.truth, options, shared)


def benchmark(options: Namespace) -> None:
    shared = _prepare(options)
    scored = evaluation.benchmark(
        options.bsds, options.split, options.preset, levels=options.levels, **shared
    )
    _report({options.preset: scored}, options.bsds / "groundTruth" / options.split, options, shared)


def _prepare(options: Namespace) -> dict[str, Any]:
    """Finds a bad output path before the long work, and returns the options of all scoring."""
    if options.plot:
        check_figure_path(options.plot)
    if options.out:
        prepare_folder(options.out)
    radius = RADIUS if options.radius is None else options.radius
    return {"radius": radius, "threads": options.workers, "progress": True}


def _report(
    methods: Mapping[str, evaluation.Evaluation],
    truth: Path,
    options: Namespace,
    shared: dict[str, Any],
) -> None:
    human = None
    if options.human or options.plot:
        try:
            human = evaluation.human_scores(truth, **shared)
        except OneAnnotatorError:
            if options.human:
                raise
    if options.plot:
        evaluation.plot_curves(methods, options.plot, human)
    reports = {}
    for name, method in methods.items():
        reports[name] = {**method.summary, "protocol": method.protocol} | (
            {"human": human} if human else {}
        )
        if not options.json:
            print(_table(name, method.summary | method.protocol, human))
    if options.json:
        print(json.dumps(reports if len(reports) > 1 else reports.popitem()[1], indent=2))
    for name, method in methods.items() if options.out else ():
        folder = options.out / name if len(methods) > 1 else options.out
        evaluation.write_tables(method, folder, overwrite=options.overwrite)


def _table(name: str, figures: Mapping[str, Any], human: Mapping[str, float] | None) -> str:
    measures = [key for key in _MEASURES if f"{key}_ods" in figures]
    rows = {
        scale.upper(): [figures[f"{key}_{scale}"] for key in measures] for scale in ("ods", "ois")
    }
    if human:
        rows["human"] = [human[key] for key in measures]
    lines = [f"{printable(name)}: {figures['images']} images, {figures['levels']} levels"]
    lines.append(" " * 6 + "".join(f"{_MEASURES[key]:>10}" for key in measures))
    lines += [
        f"{title:6}" + "".join(f"{value:10.4f}" for value in row) for title, row in rows.items()
    ]
    shown = figures.keys() - (_NEED_A_SWEEP if figures["levels"] == 1 else set())
    lines += [f"{title:26}{figures[key]:.4f}" for key, title in _OTHERS.items() if key in shown]
    return "\n".join(lines)
