"""A preset is a name for a model file; a path stands for itself."""

from __future__ import annotations

import os
from pathlib import Path

from leffort._support.files import PathLike

DATA = Path(__file__).parents[1] / "data"
_FILES = {"draft": "draft.onnx", "fast": "fast.onnx", "best": "best.onnx", "paper": "fast.onnx"}
PRESETS = tuple(_FILES)


def check_preset(preset: PathLike) -> None:
    if preset not in PRESETS and not (
        isinstance(preset, str | os.PathLike) and os.path.isfile(preset)
    ):
        raise ValueError(f"preset must be {', '.join(PRESETS)} or a model file, not {preset!r}")


def packaged_file(preset: PathLike) -> Path:
    return DATA / _FILES[str(preset)]


def model_path(preset: PathLike = "fast", *, backbone: PathLike | None = None) -> Path:
    """Return the model file that a preset names, which C++ programs can load too.

    For "best" it is built once and cached, from the `model.safetensors` in the `backbone` folder,
    or in the folder that `LEFFORT_BACKBONE` names, or else from Hugging Face.
    """
    check_preset(preset)
    if preset == "best":
        from leffort._models.foundation import filled_model

        return filled_model(packaged_file(preset), backbone)
    return packaged_file(preset) if preset in PRESETS else Path(preset).absolute()
