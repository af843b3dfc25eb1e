"""Scores every preset and peer on BSDS500 test, and draws the curves and quality against time."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import higra
import numpy as np

import leffort
from common import (
    BSDS,
    ROOT,
    Array,
    fast_slic,
    felzenszwalb,
    heading,
    opencv_graph,
    ours,
    photos,
    race,
    row,
    truth_paths,
)
from leffort import _core, evaluation
from leffort._output.figures import new_figure, save_figure
from leffort._support.parallel import map_all

IMAGES = ROOT / "docs" / "images"
MEASURES = ("fb", "fop", "cover", "pri", "voi")
SCALES = (100, 200, 300, 500, 800, 1300, 2200, 4000)
COUNTS = (400, 200, 120, 70, 45, 30, 20, 13, 8, 5, 3)


def higra_watershed(image: Array) -> tuple[Any, Any]:
    lab = cv2.GaussianBlur(cv2.cvtColor(image / np.float32(255), cv2.COLOR_RGB2Lab), (0, 0), 1.5)
    graph = higra.get_4_adjacency_graph(image.shape[:2])
    tree, altitudes = higra.watershed_hierarchy_by_volume(
        graph, higra.weight_graph(graph, lab, higra.WeightFunction.L2)
    )
    return tree, altitudes


def higra_cuts(image: Array) -> list[Array]:
    tree, altitudes = higra_watershed(image)
    cuts = higra.HorizontalCutExplorer(tree, altitudes)
    return [
        cuts.horizontal_cut_from_num_regions(count).labelisation_leaves(tree) for count in COUNTS
    ]


def without_network(image: Array) -> leffort.Hierarchy:
    return leffort.Hierarchy(_core.segment(image, None, None, None, _core.Preset.fast, 1, None))


# For each method, what is scored and what is timed.
METHODS: dict[str, tuple[Callable[[Array], Any], Callable[[Array], Any]]] = {
    **{
        name: (partial(leffort.segment, preset=name, threads=1), ours(name))
        for name in ("best", "fast", "draft", "paper")
    },
    "C++ core, no network": (without_network, lambda image: without_network(image).cut()),
    "OpenCV graph": (lambda image: [opencv_graph(image, k) for k in SCALES], opencv_graph),
    "scikit-image Felzenszwalb": (
        lambda image: [felzenszwalb(image, k) for k in SCALES],
        felzenszwalb,
    ),
    "fast-slic": (
        lambda image: [fast_slic(image, count) for count in COUNTS],
        partial(fast_slic, count=600),
    ),
    "Higra watershed": (higra_cuts, higra_watershed),
}


def plot_against_time(
    scored: dict[str, evaluation.Evaluation], times: dict[str, float], human: dict[str, float]
) -> None:
    figure = new_figure(11, 4)
    for axes, (measure, title) in zip(
        figure.subplots(1, 2),
        [("fb", "Boundaries, Fb"), ("fop", "Objects and parts, Fop")],
        strict=True,
    ):
        axes.axhline(human[measure], color="0.5", linestyle=":", label="Human")
        for name, method in scored.items():
            axes.plot(
                1000 * times[name], method.summary[f"{measure}_ods"], "o", markersize=9, label=name
            )
        axes.set(xscale="log", xlabel="Milliseconds a photo, on one thread", title=title)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    save_figure(figure, IMAGES / "quality-against-time.png")


def main() -> None:
    images, truth = photos("test"), truth_paths("test")
    times = race({name: timed for name, (_, timed) in METHODS.items()}, images[:15])
    heading("ODS / OIS", "Fb", "Fop", "Covering", "PRI", "VOI", "AP", "P at R 0.5", "ms")
    scored, by_default = {}, {}
    for name, (segment, _) in METHODS.items():
        results = map_all(segment, images)
        scored[name] = evaluation.evaluate(results, truth)
        if isinstance(results[0], leffort.Hierarchy):
            by_default[name] = evaluation.evaluate([tree.cut() for tree in results], truth).summary
        figures = scored[name].summary
        pairs = [f"{figures[f'{key}_ods']:.4f} / {figures[f'{key}_ois']:.4f}" for key in MEASURES]
        row(
            name,
            *pairs,
            *(f"{figures.get(key, np.nan):.3f}" for key in ("ap", "precision_at_half_recall")),
            f"{1000 * times[name]:.0f}",
        )
    human = evaluation.human_scores(BSDS / "groundTruth" / "test")
    row("Human", *(f"{human[key]:.3f}" for key in MEASURES))
    heading("`cut()`", "Fb", "Fop", "Covering", "PRI", "VOI")
    for name, figures in by_default.items():
        row(name, *(f"{figures[f'{key}_ods']:.3f}" for key in MEASURES))
    evaluation.plot_curves(scored, IMAGES / "curves.png", human)
    plot_against_time(scored, times, human)


if __name__ == "__main__":
    main()
