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
from leffort.evaluation.plots import SUPERPIXEL_TITLES
from leffort.evaluation.run import locate
from leffort.evaluation.superpixel_run import COUNTS
from leffort.evaluation.truth import RADIUS

_MEASURES = {"fb": "Fb", "fop": "Fop", "cover": "Covering", "pri": "PRI", "voi": "VOI"}
_OTHERS = {
    "ap": "average precision",
    "precision_at_half_recall": "precision at recall 0.5",
    "cover_best": "best covering",
    "best_region": "best region for an object",
    "best_region_small": "  under 1,024 pixels",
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
    folders = dict(zip(names, options.results, strict=True))
    if options.superpixels:
        _superpixels(folders, options, shared)
        return
    if options.photos or options.counts:
        raise ValueError(
            "--photos and --counts are for the superpixel benchmark; add --superpixels"
        )
    methods = {
        name: evaluation.evaluate(
            folder,
            options.truth,
            levels=options.levels,
            kind=options.kind,
            nms=options.nms,
            polarity=options.polarity,
            **shared,
        )
        for name, folder in folders.items()
    }
    _report(methods, options.truth, options, shared)


def benchmark(options: Namespace) -> None:
    shared = _prepare(options)
    scored = evaluation.benchmark(
        options.bsds,
        options.split,
        options.preset,
        truth=options.truth,
        bands=options.bands,
        page=options.page,
        levels=options.levels,
        **shared,
    )
    truth = locate(options.bsds, options.split, options.truth)[1]
    _report({options.preset: scored}, truth, options, shared)


def _prepare(options: Namespace) -> dict[str, Any]:
    """Finds a bad output path before the long work, and returns the options of all scoring."""
    if options.plot:
        check_figure_path(options.plot)
    if options.out:
        prepare_folder(options.out)
    return {
        "radius": RADIUS if options.radius is None else options.radius,
        "truth_kind": options.truth_kind,
        "void": options.void,
        "threads": options.workers,
        "progress": True,
    }


def _superpixels(folders: Mapping[str, Path], options: Namespace, shared: dict[str, Any]) -> None:
    if options.human or options.nms or options.polarity or options.radius is not None:
        raise ValueError("--human, --nms, --polarity and --radius do not apply to --superpixels")
    del shared["radius"]
    methods = {
        name: evaluation.evaluate_superpixels(
            folder,
            options.truth,
            options.photos,
            counts=options.counts or COUNTS,
            kind=options.kind,
            bands=options.bands,
            page=options.page,
            **shared,
        )
        for name, folder in folders.items()
    }
    if options.plot:
        evaluation.plot_superpixels(methods, options.plot)
    reports = {}
    for name, method in methods.items():
        columns = {key: column.tolist() for key, column in method.per_level.items()}
        reports[name] = columns | {"protocol": method.protocol}
        if not options.json:
            print(_superpixel_table(name, method.protocol["images"], columns))
    _finish(methods, reports, options)


def _superpixel_table(name: str, images: int, columns: Mapping[str, list[float]]) -> str:
    lines = [f"{printable(name)}: {images} images"]
    for key, title in (
        {"count": "Superpixels", "pieces": "  in pieces"} | SUPERPIXEL_TITLES
    ).items():
        if key in columns and (key != "pieces" or columns["pieces"] != columns["count"]):
            digits = 4 if key in SUPERPIXEL_TITLES else 1
            lines.append(f"{title:20}" + "".join(f"{one:10.{digits}f}" for one in columns[key]))
    return "\n".join(lines)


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
    _finish(methods, reports, options)


def _finish(methods: Mapping[str, Any], reports: dict[str, Any], options: Namespace) -> None:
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
