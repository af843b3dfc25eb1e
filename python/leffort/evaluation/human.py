"""How well people agree: each annotator scored against the others."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._support.parallel import map_all
from leffort.evaluation.curves import f_measure, recall_precision
from leffort.evaluation.folders import Collection, named_truth
from leffort.evaluation.scoring import RADIUS, REGION_COLUMNS
from leffort.evaluation.truth import Truth, TruthLike


class OneAnnotatorError(ValueError):
    """People cannot be compared where there is only one."""


def trial(person: Truth, annotator: int, judges: Truth, radius: float) -> NDArray[Any]:
    """One annotation against the judges: the four boundary counts, then REGION_COLUMNS."""
    labels = person.segmentations[annotator]
    boundaries = _core.BoundaryScorer(judges.boundaries, radius * math.hypot(*judges.shape))
    regions = _core.RegionScorer(labels, judges.segmentations)
    counts = boundaries.score(person.boundaries[annotator])
    return np.array([*counts, *regions.score(np.arange(labels.max() + 1, dtype=np.int32))[0]])


def leave_one_out(source: TruthLike, radius: float) -> NDArray[Any]:
    truth = Truth.of(source)
    count = len(truth.segmentations)
    if count < 2:
        name = f"{source}: " if not isinstance(source, Truth | np.ndarray | list) else ""
        raise OneAnnotatorError(
            f"{name}human agreement needs at least two annotators for each image"
        )
    return np.array([trial(truth, one, truth.without(one), radius) for one in range(count)])


def human_scores(
    truth: Collection, *, radius: float = RADIUS, threads: int | None = None, progress: bool = False
) -> dict[str, float]:
    """Return fb and fop, each with its `_r` and `_p`, and cover, pri and voi."""
    sources = named_truth(truth).values()
    images = map_all(lambda one: leave_one_out(one, radius), sources, threads, "people" * progress)
    recall, precision = recall_precision(np.vstack(images)[:, :4].sum(0))
    means = np.mean([image[:, 4:].mean(0) for image in images], axis=0)
    scores = dict(zip(REGION_COLUMNS, means, strict=True))
    scores["fop"] = f_measure(scores["fop_r"], scores["fop_p"])
    scores |= {"fb": f_measure(recall, precision), "fb_r": recall, "fb_p": precision}
    return {name: float(value) for name, value in scores.items()}
