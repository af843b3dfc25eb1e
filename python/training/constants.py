"""Writes fitted numbers as the C++ sources that the core is built from."""

from __future__ import annotations

import textwrap
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

FOLDER = Path(__file__).resolve().parents[2] / "cpp" / "src" / "fitted"


def write_constants(name: str, weights: ArrayLike, calibration: ArrayLike) -> None:
    """`calibration` is the default level and then the knots."""

    def listed(values: ArrayLike) -> str:
        text = ", ".join(f"{value:.5e}F" for value in np.asarray(values))
        return textwrap.fill(text, 100, initial_indent="    ", subsequent_indent="    ")

    numbers = np.asarray(calibration)
    effort = "PaperEffort" if name == "paper" else "GatedEffort"
    (FOLDER / f"{name}.cpp").write_text(
        "// Written by python/training; do not edit.\n"
        '#include "fitted/constants.hpp"\n\n'
        "// clang-format off\n"
        f"const leffort::fitted::Constants<leffort::{effort}> leffort::fitted::{name}{{{{\n"
        f"{listed(weights)}\n}}, {{\n{listed(numbers[:1])}, {{\n{listed(numbers[1:])}\n}}}}}};\n"
    )
