"""A linear model of y = -ln(1 - F), stored as JSON."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort._models.presets import DATA
from leffort._support.files import PathLike, write_whole
from leffort.difficulty.features import KNOWN_FAMILIES

FORMAT, VERSION = "leffort-difficulty", 1
LOWEST_F, HIGHEST_F = 0.05, 0.99


def to_target(f: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(-np.log1p(-np.minimum(f, HIGHEST_F)))


def to_f(target: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(-np.expm1(-np.clip(target, to_target(LOWEST_F), to_target(HIGHEST_F))))


@dataclass(frozen=True)
class Model:
    weights: dict[str, float]
    """By feature name, in the features' own units."""
    intercept: float
    ranges: dict[str, tuple[float, float]]
    """A feature is held within its range, since a line says little far from its data."""

    def expected_f(self, rows: ArrayLike) -> NDArray[np.float64]:
        """The columns are the features in the order of `weights`."""
        low, high = np.transpose([self.ranges[name] for name in self.weights])
        return to_f(np.clip(rows, low, high) @ list(self.weights.values()) + self.intercept)

    def save(self, path: PathLike) -> None:
        features = {
            name: {"weight": weight, "range": self.ranges[name]}
            for name, weight in self.weights.items()
        }
        content = {
            "format": FORMAT,
            "version": VERSION,
            "intercept": self.intercept,
            "features": features,
        }
        write_whole(path, json.dumps(content, indent=1) + "\n")


def load_model(model: Model | PathLike) -> Model:
    """From "default", "paper" or the path of a JSON file."""
    if isinstance(model, Model):
        return model
    return _shipped(model) if model in ("default", "paper") else _read(Path(model))


@cache
def _shipped(name: str) -> Model:
    return _read(DATA / f"difficulty-{name}.json")


def _read(path: Path) -> Model:
    if not path.exists():
        raise FileNotFoundError(
            f"model must be 'default', 'paper' or a file, but {path} does not exist"
        )
    try:
        return _parse(json.loads(path.read_bytes()))
    except (KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(f"{path}: not a leffort difficulty model ({error!r})") from None
    except ValueError as error:
        raise ValueError(f"{path}: cannot be used as a difficulty model: {error}") from None


def _parse(content: Any) -> Model:
    if content["format"] != FORMAT:
        raise ValueError(f"its format is {content['format']!r}")
    if content["version"] > VERSION:
        raise ValueError(f"it has the newer version {content['version']}; upgrade leffort")
    weights, ranges = {}, {}
    for name, feature in content["features"].items():
        low, high = map(float, feature["range"])
        weights[name], ranges[name] = float(feature["weight"]), (low, high)
    if not weights or not any(weights.keys() <= set(names) for names in KNOWN_FAMILIES):
        raise ValueError("its features are unknown or of mixed families")
    if not math.isfinite(
        content["intercept"] + sum(weights.values()) + np.sum(list(ranges.values()))
    ):
        raise ValueError("it holds NaN or infinity")
    return Model(weights, float(content["intercept"]), ranges)
