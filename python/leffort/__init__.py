"""A photo in, its whole hierarchy of regions out, in real time on a CPU."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from leffort._cut_out import cut_out
from leffort._hierarchy import Hierarchy, RegionGraph, load
from leffort._input.pixels import read_image
from leffort._models.presets import model_path
from leffort._output.coco import to_coco
from leffort._output.geojson import to_geojson
from leffort._output.outlines import polygons, to_svg
from leffort._output.pictures import mean_colors, overlay
from leffort._output.pooling import pool
from leffort._segment import segment, superpixels, tracing_load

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

if TYPE_CHECKING:
    from leffort._output.explorer import explorer_page
    from leffort.batch import segment_files, segment_many
    from leffort.difficulty import difficulty_map, estimate_difficulty
else:
    # These import slowly, so they wait until they are used.
    _HOMES = {
        "difficulty": "difficulty",
        "difficulty_map": "difficulty",
        "estimate_difficulty": "difficulty",
        "evaluation": "evaluation",
        "explorer_page": "_output.explorer",
        "segment_files": "batch",
        "segment_many": "batch",
    }

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'leffort' has no attribute {name!r}")
        home = import_module(f"leffort.{_HOMES[name]}")
        return home if name == _HOMES[name] else getattr(home, name)
