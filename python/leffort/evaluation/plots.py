"""Plots in the benchmarks' styles."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from leffort._output.figures import new_figure, save_figure
from leffort._support.files import PathLike
from leffort.evaluation.curves import f_measure
from leffort.evaluation.summary import Evaluation
from leffort.evaluation.superpixel_run import SuperpixelEvaluation

_TITLES = {"fb": "Boundaries", "fop": "Objects and parts"}
SUPERPIXEL_TITLES = {
    "asa": "ASA",
    "undersegmentation_error": "Undersegmentation",
    "boundary_recall": "Boundary recall",
    "border_found": "Border found",
    "explained_variance": "Explained variance",
    "compactness": "Compactness",
}


def plot_curves(
    methods: Mapping[str, Evaluation], path: PathLike, human: Mapping[str, float] | None = None
) -> None:
    """Draw each method's curves over iso-F lines. `human` is what `human_scores` returns."""
    measures = [name for name in _TITLES if any(name in one.per_level for one in methods.values())]
    figure = new_figure(5.5 * len(measures), 5.5)
    recall, precision = np.meshgrid(*[np.linspace(0, 1, 200)] * 2)
    for axes, measure in zip(
        figure.subplots(1, len(measures), squeeze=False)[0], measures, strict=True
    ):
        iso = axes.contour(
            recall,
            precision,
            f_measure(recall, precision),
            np.arange(1, 10) / 10,
            colors="0.8",
            linewidths=0.7,
        )
        axes.clabel(iso, fmt="F=%.1f", fontsize=7)
        if human and measure in human:
            point = human[f"{measure}_r"], human[f"{measure}_p"]
            axes.plot(*point, "k*", markersize=11, label=f"[{human[measure]:.3f}] Human")
        for index, (name, method) in enumerate(methods.items()):
            if measure not in (table := method.per_level):
                continue
            drawn = table[measure] > 0
            axes.plot(
                table[f"{measure}_r"][drawn],
                table[f"{measure}_p"][drawn],
                f"C{index}-o",
                markevery=[table[measure][drawn].argmax()] if drawn.any() else None,
                label=f"[{method.summary[f'{measure}_ods']:.3f}] {name}".replace("$", r"\$"),
            )
        axes.set(title=_TITLES[measure], xlabel="Recall", ylabel="Precision", aspect="equal")
        axes.legend(loc="lower left" if measure == "fb" else "upper right", fontsize=8)
    save_figure(figure, path)


def plot_superpixels(methods: Mapping[str, SuperpixelEvaluation], path: PathLike) -> None:
    """Draw each measure against the mean number of superpixels."""
    tables = {name.replace("$", r"\$"): method.per_level for name, method in methods.items()}
    measures = [key for key in SUPERPIXEL_TITLES if all(key in one for one in tables.values())]
    figure = new_figure(12, 3.6 * -(-len(measures) // 3))
    for place, measure in enumerate(measures, 1):
        axes = figure.add_subplot(-(-len(measures) // 3), 3, place)
        lines = [axes.plot(one["count"], one[measure], "-o")[0] for one in tables.values()]
        axes.set(title=SUPERPIXEL_TITLES[measure], xlabel="Superpixels", xscale="log")
        axes.grid(color="0.9", which="both")
        if place == 1:
            axes.legend(lines, tables, fontsize=8)
    save_figure(figure, path)
