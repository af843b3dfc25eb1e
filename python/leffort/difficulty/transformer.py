"""The difficulty features as a step of a scikit-learn pipeline."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort._input.pixels import ImageLike
from leffort._support.extras import needs_extra
from leffort._support.parallel import map_all
from leffort.difficulty.features import family_names, measure

with needs_extra("study", "DifficultyFeatures"):
    from sklearn.base import BaseEstimator, TransformerMixin


class DifficultyFeatures(TransformerMixin, BaseEstimator):
    """Turns images or paths into rows of the paper's 29 features, or of the "boundary" ones."""

    def __init__(self, features: str = "paper", threads: int | None = None) -> None:
        self.features = features
        self.threads = threads

    def fit(self, images: Iterable[ImageLike], y: object = None) -> DifficultyFeatures:
        family_names(self.features)
        return self

    def transform(self, images: Iterable[ImageLike]) -> NDArray[np.float64]:
        names = family_names(self.features)
        rows = map_all(lambda image: measure(image, names), list(images), self.threads)
        return np.reshape(rows, (-1, len(names)))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        return np.array(family_names(self.features), object)

    def __sklearn_is_fitted__(self) -> bool:
        return True
