"""Fits a difficulty model to scored photos."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort._input.pixels import read_picture
from leffort._input.raster import Bands
from leffort._support.extras import needs_extra
from leffort._support.files import PathLike
from leffort._support.parallel import map_all
from leffort.difficulty.features import family_names, measure
from leffort.difficulty.model import Model, to_target
from leffort.difficulty.scores import scored_photos

FEWEST_PHOTOS = 3


def fit_model(
    photos: PathLike,
    scores: PathLike,
    *,
    column: str | None = None,
    features: str = "boundary",
    bands: Bands = None,
    page: int | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Model:
    """Fit a model to a folder of photos and a CSV file of their scores, from 0 to 1.

    The table may be `leffort evaluate`'s per_image.csv, whose `fb` is then the score. `column`
    names the scores where there is a choice. `features` is "boundary" or "paper". `bands` and
    `page` are those of `read_image`.
    """
    names, scored = family_names(features), scored_photos(photos, scores, column)
    if len(scored) < FEWEST_PHOTOS:
        raise ValueError(
            f"{scores}: fitting needs at least {FEWEST_PHOTOS} scores, not {len(scored)}"
        )
    with needs_extra("study", "fitting a difficulty model"):
        import sklearn  # noqa: F401  (Before the long measuring.)
    rows = map_all(
        lambda path: measure(read_picture(path, bands=bands, page=page), names),
        scored,
        threads,
        "measuring" * progress,
    )
    return fit_rows(np.array(rows), np.array(list(scored.values())), names)


def fit_rows(
    rows: NDArray[Any], f: NDArray[Any], names: Sequence[str], *, ridge: bool = True
) -> Model:
    """Ridge regression with its penalty chosen by leave-one-out, or plain least squares."""
    from sklearn.linear_model import LinearRegression, RidgeCV
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(rows)
    line = RidgeCV(np.logspace(-1, 4, 21)) if ridge else LinearRegression()
    line.fit(scaler.transform(rows), to_target(f))
    weights = line.coef_ / scaler.scale_
    margin = np.ptp(rows, axis=0) / 2
    ranges = zip((rows.min(0) - margin).tolist(), (rows.max(0) + margin).tolist(), strict=True)
    return Model(
        dict(zip(names, weights.tolist(), strict=True)),
        float(line.intercept_ - weights @ scaler.mean_),
        dict(zip(names, ranges, strict=True)),
    )
