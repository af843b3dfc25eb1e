"""Fits the integrated measure's coefficients again, on any annotated set."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort._support.extras import needs_extra
from leffort._support.parallel import map_all
from leffort.evaluation.curves import f_measure, recall_precision
from leffort.evaluation.folders import Collection, named_truth
from leffort.evaluation.human import leave_one_out, trial
from leffort.evaluation.integrated import TABLE_2
from leffort.evaluation.truth import RADIUS, Truth


def fit_integrated(
    truth: Collection, *, seed: int = 0, threads: int | None = None
) -> dict[str, tuple[dict[str, float], float]]:
    """Refit Table 2: each combination's coefficients and its accuracy in 5-fold cross-validation.

    A random segmentation is an annotation of another image, drawn at random and stretched to fit.
    """
    with needs_extra("study", "refitting the integrated measure"):
        from sklearn.model_selection import GroupKFold, cross_val_score
        from sklearn.svm import SVC

    sources = list(named_truth(truth).values())
    if len(sources) < 5:
        raise ValueError(f"refitting needs at least 5 images, not {len(sources)}")
    shifts = np.random.default_rng(seed).integers(1, len(sources), len(sources))

    def trials(index: int) -> NDArray[Any]:
        own, other = (Truth.of(sources[i % len(sources)]) for i in (index, index + shifts[index]))
        grid = np.ix_(*(np.arange(a) * b // a for a, b in zip(own.shape, other.shape, strict=True)))
        strangers = Truth.of([labels[grid] for labels in other.segmentations])
        chance = [
            trial(strangers, one % len(other.boundaries), own.without(one), RADIUS)
            for one in range(len(own.boundaries))
        ]
        people = leave_one_out(own, RADIUS)
        count = len(people)
        return np.c_[np.r_[people, chance], [1] * count + [0] * count, [index] * 2 * count]

    rows = np.vstack(map_all(trials, range(len(sources)), threads))
    scores = {"fb": f_measure(*recall_precision(rows)), "cover": rows[:, 4]}
    scores |= {"pri": rows[:, 6], "voi": rows[:, 7]}
    is_human, image = rows[:, -2:].T
    table = {}
    for combination, measures in TABLE_2.items():
        features = np.column_stack([scores[name] for name in measures])
        svm = SVC(kernel="linear", C=10)
        accuracy = cross_val_score(svm, features, is_human, groups=image, cv=GroupKFold(5)).mean()
        weights = svm.fit(features, is_human).coef_[0]
        table[combination] = (
            dict(zip(measures, (weights / weights.max()).tolist(), strict=True)),
            float(accuracy),
        )
    return table
