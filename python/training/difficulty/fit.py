"""One line through real scores and model labels together."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold

from leffort.difficulty import Model
from leffort.difficulty.default_features import NAMES
from leffort.difficulty.model import to_target

# Chosen by cross-validation. A real score weighs 1.
MODEL_LABEL_WEIGHT = 0.3
PENALTY = 1.0


@dataclass(frozen=True)
class Scored:
    rows: NDArray[Any]
    f: NDArray[Any]


def fit(real: Scored, pool: Scored) -> Model:
    """Both sets give the weights' proportions. The real one alone gives their scale and offset,
    since the pool's method and people are only stand-ins."""
    target = to_target(real.f)
    rows = np.vstack([one.rows - one.rows.mean(0) for one in (real, pool)])
    targets = np.hstack([one - one.mean() for one in (target, to_target(pool.f))])
    trust = np.repeat([1, MODEL_LABEL_WEIGHT], [len(real.f), len(pool.f)])
    weights = Ridge(PENALTY).fit(rows, targets, trust).coef_
    scale, intercept = np.polyfit(real.rows @ weights, target, 1)
    named = dict(zip(NAMES, (scale * weights).tolist(), strict=True))
    return Model(named, float(intercept), dict.fromkeys(NAMES, (0.0, 1.0)))


def cross_validated(real: Scored, pool: Scored) -> NDArray[Any]:
    """Each real score's estimate from a fit that did not see it."""
    estimates = np.empty(len(real.f))
    for seen, unseen in KFold(10, shuffle=True, random_state=0).split(real.rows):
        model = fit(Scored(real.rows[seen], real.f[seen]), pool)
        estimates[unseen] = model.expected_f(real.rows[unseen])
    return estimates
