"""docs/recipes.md runs, on the samples that its pictures are drawn from."""

import json
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

pytest.importorskip("rasterio")
BENCH = runpy.run_path(str(Path(__file__).parents[2] / "bench" / "recipes.py"))
RECIPES = BENCH["recipes"]()
HOLDS = {
    "graph": lambda left: len(left["x"]) == 300 == left["edge_index"].max() + 1,
    "lime": lambda left: (
        left["evidence"][200:300, 120:260].mean() > 2 * left["evidence"].mean() > 0
    ),
    "table": lambda left: left["table"]["area"].sum() == left["labels"].size,
    "folder": lambda _: (
        len(json.loads(Path("out/annotations.coco.json").read_text())["images"]) == 2
    ),
    "fields": lambda left: 12 <= len(left["fields"]["features"]) <= 24,
    "cutout": lambda _: (
        np.asarray(Image.open("tower.png"))[[220, 60], [200, 500], 3].tolist() == [255, 0]
    ),
    "camera": lambda left: np.shape(left["painted"]) == (3, 400, 400, 3),
}


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_runs_by_itself(name, tmp_path, monkeypatch):
    for library in re.findall(r"^(?:from|import) (\w+)", RECIPES[name], re.MULTILINE):
        pytest.importorskip(library)
    monkeypatch.chdir(tmp_path)
    BENCH["write_samples"]()
    assert HOLDS[name](BENCH["run"](RECIPES[name]))
