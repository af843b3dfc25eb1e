"""The integrated measure of Zhao (BMVC 2015): the score that best tells people from chance."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

TABLE_2: dict[str, dict[str, float]] = {
    "B+C+R+V": {"fb": 1, "cover": -0.0045, "pri": 0.0539, "voi": -0.0677},
    "B+C": {"fb": 1, "cover": 0.4535},
    "B+R": {"fb": 1, "pri": -0.0463},
    "B+V": {"fb": 1, "voi": -0.0722},
    "C+R": {"cover": 1, "pri": 0.6822},
    "C+V": {"cover": 1, "voi": -0.0251},
    "R+V": {"pri": 1, "voi": -0.1205},
}


def integrated_measure(
    scores: Mapping[str, Any], coefficients: Mapping[str, float] = TABLE_2["B+C+R+V"]
) -> NDArray[Any]:
    """Combine scores taken at one common level, such as the rows of `Evaluation.per_level`."""
    return np.asarray(sum(weight * scores[name] for name, weight in coefficients.items()))
