"""Measures a photo by one family of features."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from leffort._input.pixels import ImageLike, read_picture
from leffort.difficulty import boundary_features, default_features, paper_features
from leffort.difficulty.photo import exposed_photo, plain_photo

# Users fit on these. The default model's change with the network, so they are not offered.
FAMILIES = {"boundary": boundary_features.NAMES, "paper": paper_features.NAMES}
KNOWN_FAMILIES = (*FAMILIES.values(), default_features.NAMES)


def family_names(family: str) -> tuple[str, ...]:
    if family not in FAMILIES:
        raise ValueError(f"features must be 'boundary' or 'paper', not {family!r}")
    return FAMILIES[family]


def measure(
    image: ImageLike, names: Sequence[str], threads: int = 1, bgr: bool = False
) -> NDArray[np.float64]:
    picture = read_picture(image, bgr=bgr).within()
    if names[0] in paper_features.NAMES:
        features = paper_features.paper_features(plain_photo(picture), names)
    elif names[0] in boundary_features.NAMES:
        features = boundary_features.boundary_features(exposed_photo(picture), threads)
    else:
        features = default_features.default_features(exposed_photo(picture), threads)
    return np.array([features[name] for name in names])
