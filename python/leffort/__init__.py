"""A photo in, its whole hierarchy of regions out, in real time on a CPU."""

from __future__ import annotations

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from leffort import _core

__version__ = "0.2.0"
__all__ = [
    "Hierarchy",
    "RegionGraph",
    "cut_out",
    "difficulty_map",
    "estimate_difficulty",
    "explorer_page",
    "load",
    "mean_colors",
    "model_path",
    "overlay",
    "polygons",
    "pool",
    "read_image",
    "segment",
    "segment_files",
    "segment_many",
    "superpixels",
    "to_coco",
    "to_geojson",
    "to_svg",
    "tracing_load",
]

# ONNX Runtime reads this once, as it starts, which may be when the host program imports it.
os.environ.setdefault(_core.TELEMETRY_SWITCH, "1")

if TYPE_CHECKING:
    from leffort._cut_out import cut_out
    from leffort._hierarchy import Hierarchy, RegionGraph, load
    from leffort._input.pixels import read_image
    from leffort._models.presets import model_path
    from leffort._output.coco import to_coco
    from leffort._output.explorer import explorer_page
    from leffort._output.geojson import to_geojson
    from leffort._output.outlines import polygons, to_svg
    from leffort._output.pictures import mean_colors, overlay
    from leffort._output.pooling import pool
    from leffort._segment import segment, superpixels, tracing_load
    from leffort.batch import segment_files, segment_many
    from leffort.difficulty import difficulty_map, estimate_difficulty
else:
    # Each is imported when it is first used, so that a command pays only for what it needs.
    _HOMES = {
        "Hierarchy": "_hierarchy",
        "RegionGraph": "_hierarchy",
        "cut_out": "_cut_out",
        "difficulty": "difficulty",
        "difficulty_map": "difficulty",
        "estimate_difficulty": "difficulty",
        "evaluation": "evaluation",
        "explorer_page": "_output.explorer",
        "load": "_hierarchy",
        "mean_colors": "_output.pictures",
        "model_path": "_models.presets",
        "overlay": "_output.pictures",
        "polygons": "_output.outlines",
        "pool": "_output.pooling",
        "read_image": "_input.pixels",
        "segment": "_segment",
        "segment_files": "batch",
        "segment_many": "batch",
        "superpixels": "_segment",
        "to_coco": "_output.coco",
        "to_geojson": "_output.geojson",
        "to_svg": "_output.outlines",
        "tracing_load": "_segment",
    }

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'leffort' has no attribute {name!r}")
        home = import_module(f"leffort.{_HOMES[name]}")
        globals()[name] = home if name == _HOMES[name] else getattr(home, name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
