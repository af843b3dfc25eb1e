"""Writes what was fitted where the core reads it: in a model file, or in a C++ source."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import ArrayLike

from leffort import _core
from leffort._support.files import write_whole

# Each of a model's entries by name, as docs/training.md lists them.
Entries = Mapping[str, ArrayLike]
PREFIX = "leffort."
SOURCES = Path(__file__).resolve().parents[2] / "cpp" / "src" / "fitted"


def layout(name: str, *, embedding: bool = True) -> Entries:
    return {
        "format": 1,
        "name": name,
        "strides": [1, 2, 8] if embedding else 1,
        "tile.longest": 1280,
        "tile.overlap": 192,
    }


def as_metadata(entries: Entries) -> dict[str, str]:
    def text(value: ArrayLike) -> str:
        return value if isinstance(value, str) else " ".join(f"{x:.6g}" for x in np.ravel(value))

    return {PREFIX + key: text(value) for key, value in entries.items()}


def as_model(entries: Entries) -> _core.Model:
    return _core.Model(as_metadata(entries))


def read_entries(path: Path) -> Entries:
    stored = onnx.load(path).metadata_props
    return {one.key.removeprefix(PREFIX): one.value for one in stored if one.key.startswith(PREFIX)}


def write_model(network: onnx.ModelProto, entries: Entries, path: Path) -> None:
    as_model(entries)  # Refuses what users could not load.
    onnx.helper.set_model_props(network, as_metadata(entries))
    write_whole(path, network.SerializeToString())


def write_source(entries: Entries, folder: Path = SOURCES) -> None:
    """For the modes with no network."""
    as_model(entries)
    lines = []
    for key, text in as_metadata(entries).items():
        parts = textwrap.wrap(text, 90, drop_whitespace=False, break_on_hyphens=False)
        joint = " " if len(key) + len(text) < 84 else "\n         "
        lines.append(f'        {{"{key}",' + "".join(f'{joint}"{part}"' for part in parts) + "},\n")
    write_whole(
        folder / f"{entries['name']!s}.cpp",
        "// Written by python/training; do not edit.\n"
        '#include "fitted/contents.hpp"\n\n'
        "// clang-format off\n"
        f"const leffort::Model& leffort::fitted::{entries['name']!s}() {{\n"
        f"    static const Model model(Model::Metadata{{\n{''.join(lines)}    }});\n"
        "    return model;\n}\n",
    )
