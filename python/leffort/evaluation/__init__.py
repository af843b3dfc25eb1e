"""The BSDS500 benchmark and the objects-and-parts measure, for any method's results."""

from leffort.evaluation.human import human_scores
from leffort.evaluation.integrated import TABLE_2, fit_integrated, integrated_measure
from leffort.evaluation.official import write_tables
from leffort.evaluation.plots import plot_curves
from leffort.evaluation.run import benchmark, evaluate
from leffort.evaluation.summary import Evaluation
from leffort.evaluation.suppression import suppress_non_maxima
from leffort.evaluation.truth import Truth

__all__ = [
    "TABLE_2",
    "Evaluation",
    "Truth",
    "benchmark",
    "evaluate",
    "fit_integrated",
    "human_scores",
    "integrated_measure",
    "plot_curves",
    "suppress_non_maxima",
    "write_tables",
]
