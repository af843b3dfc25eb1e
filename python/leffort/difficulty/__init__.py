"""Tells how hard a photo is to segment, without segmenting it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from leffort.difficulty.estimate import Difficulty, difficulty_map, estimate_difficulty
from leffort.difficulty.fit import fit_model
from leffort.difficulty.model import Model, load_model

__all__ = [
    "Difficulty",
    "DifficultyFeatures",
    "Model",
    "difficulty_map",
    "estimate_difficulty",
    "fit_model",
    "load_model",
]

if TYPE_CHECKING:
    from leffort.difficulty.transformer import DifficultyFeatures
else:

    def __getattr__(name: str) -> Any:
        if name != "DifficultyFeatures":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from leffort.difficulty import transformer  # scikit-learn takes a second to import.

        return transformer.DifficultyFeatures
