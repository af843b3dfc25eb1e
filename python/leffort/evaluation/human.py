"""How well people agree: each annotator scored against the others."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort._support.parallel import map_all
from leffort.evaluation.curves import f_measure, recall_precision
from leffort.evaluation.folders import Collection, named_truth
from leffort.evaluation.scoring import REGION_COLUMNS, boundary_counter, region_scorer
from leffort.evaluation.truth import RADIUS, Truth, TruthLike, read_truth


class OneAnnotatorError(ValueError):
    """People cannot be compared where there is only one."""


def trial(person: Truth, annotator: int, judges: Truth, radius: float) -> NDArray[Any]:
    """One annotation against the judges: the four boundary counts, then REGION_COLUMNS."""
    counts = boundary_counter(judges, radius)(person.boundaries[annotator])
    if not judges.segmentations:
        return np.array(counts)
    labels = person.segmentations[annotator]
    regions = region_scorer(labels, judges)(np.arange(labels.max() + 1, dtype=np.int32))[0]
    return np.array([*counts, *regions])


def leave_one_out(truth: Truth, radius: float, source: object = None) -> NDArray[Any]:
    count = len(truth.boundaries)
    if count < 2:
        name = f"{source}: " if isinstance(source, str | Path) else ""
        raise OneAnnotatorError(
            f"{name}human agreement needs at least two annotators for each image"
        )
    return np.array([trial(truth, one, truth.without(one), radius) for one in range(count)])


def human_scores(
    truth: Collection,
    *,
    radius: float = RADIUS,
    truth_kind: str | None = None,
    void: int | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> dict[str, float]:
    """Return fb and fop, each with its `_r` and `_p`, and cover, pri and voi.

    Drawn edges give only fb. The options are those of `evaluate`.
    """

    def trials(source: TruthLike) -> NDArray[Any]:
        return leave_one_out(read_truth(source, truth_kind, void), radius, source)

    images = map_all(trials, named_truth(truth).values(), threads, "people" * progress)
    recall, precision = recall_precision(np.vstack([one[:, :4] for one in images]).sum(0))
    scores = {}
    if all(image.shape[1] > 4 for image in images):
        means = np.mean([image[:, 4:].mean(0) for image in images], axis=0)
        scores = dict(zip(REGION_COLUMNS, means, strict=True))
        scores["fop"] = f_measure(scores["fop_r"], scores["fop_p"])
    scores |= {"fb": f_measure(recall, precision), "fb_r": recall, "fb_p": precision}
    return {name: float(value) for name, value in scores.items()}
