"""The model selection of Liu, Xiong, Pulli and Shapiro, on rows of their 29 features."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort._support.extras import needs_extra
from leffort.difficulty.model import to_f, to_target
from leffort.difficulty.paper_features import FINAL, NAMES

with needs_extra("study", "the difficulty study"):
    from sklearn.decomposition import PCA
    from sklearn.model_selection import RepeatedKFold
    from sklearn.preprocessing import StandardScaler

Array = NDArray[Any]
TRANSFORMS: dict[str, Callable[[Array], Array]] = {
    "-ln(1 - z)": to_target,
    "ln(z / (1 - z))": lambda z: np.log(z / (1 - z)),
    "sqrt(z)": np.sqrt,
    "sqrt(1 - z)": lambda z: np.sqrt(1 - z),
}
GROUPS = {
    str(group): tuple(name for name in NAMES if name[1] in rows)
    for group, rows in enumerate(("ab", "cd", "e", "f"), 1)
}


@dataclass(frozen=True)
class Candidate:
    stage: str
    name: str
    columns: tuple[int, ...]
    """Of the 29 features followed by their 29 principal components."""


def _subsets(items: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (subset for size in range(1, len(items) + 1) for subset in combinations(items, size))


def candidates() -> list[Candidate]:
    def of(stage: str, name: str, features: Sequence[str]) -> Candidate:
        return Candidate(stage, name, tuple(sorted(map(NAMES.index, features))))

    count = len(NAMES)
    return [
        of("baseline", "training mean", ()),
        of("baseline", "full model", NAMES),
        *(
            Candidate("PCR", f"{m} components", tuple(range(count, count + m)))
            for m in range(1, count + 1)
        ),
        *(
            of("round 1", f"groups {'+'.join(groups)}", sum((GROUPS[g] for g in groups), ()))
            for groups in _subsets("1234")
        ),
        *(
            of("round 2", f"groups 3+4 with {', '.join(extra)}", GROUPS["3"] + GROUPS["4"] + extra)
            for extra in _subsets(("Ca", "Cb", "Da", "Db"))
        ),
        of("final", "Cb, De, Cf", FINAL),
    ]


def predictions(models: Sequence[Candidate], rows: Array, f: Array, new_rows: Array) -> Array:
    """Each model's F for the new rows. Scaling and components are fitted on `rows` alone."""
    scaler = StandardScaler().fit(rows)
    components = PCA(len(NAMES)).fit(scaler.transform(rows))
    known, new = (
        np.c_[scaled, components.transform(scaled)]
        for scaled in map(scaler.transform, (rows, new_rows))
    )
    target = to_target(f)
    # The columns are centred, so the intercept is the mean.
    fitted = [
        new[:, model.columns]
        @ np.linalg.lstsq(known[:, model.columns], target - target.mean(), rcond=None)[0]
        for model in models
    ]
    return to_f(np.array(fitted) + target.mean())


def cross_validate(models: Sequence[Candidate], rows: Array, f: Array, repeats: int = 100) -> Array:
    """Each model's mean squared error on F, over repeats of 10 folds."""
    folds = RepeatedKFold(n_splits=10, n_repeats=repeats, random_state=0).split(rows)
    errors = [predictions(models, rows[fit], f[fit], rows[held]) - f[held] for fit, held in folds]
    return np.asarray(np.square(np.hstack(errors)).mean(1))
