"""Benchmarks of boundaries, regions, objects, superpixels and clicks, for any method's results."""

from leffort.evaluation.clicks import SelectionEvaluation, evaluate_selection, simulate_clicks
from leffort.evaluation.human import human_scores
from leffort.evaluation.integrated import TABLE_2, integrated_measure
from leffort.evaluation.official import write_tables
from leffort.evaluation.plots import plot_curves, plot_superpixels
from leffort.evaluation.refit import fit_integrated
from leffort.evaluation.run import benchmark, evaluate
from leffort.evaluation.summary import Evaluation
from leffort.evaluation.superpixel_run import SuperpixelEvaluation, evaluate_superpixels
from leffort.evaluation.superpixels import superpixel_measures
from leffort.evaluation.suppression import suppress_non_maxima
from leffort.evaluation.truth import Truth

__all__ = [
    "TABLE_2",
    "Evaluation",
    "SelectionEvaluation",
    "SuperpixelEvaluation",
    "Truth",
    "benchmark",
    "evaluate",
    "evaluate_selection",
    "evaluate_superpixels",
    "fit_integrated",
    "human_scores",
    "integrated_measure",
    "plot_curves",
    "plot_superpixels",
    "simulate_clicks",
    "superpixel_measures",
    "suppress_non_maxima",
    "write_tables",
]
