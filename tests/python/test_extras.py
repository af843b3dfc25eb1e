"""The package where the extras' libraries are missing."""

import re
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

from folders import ALL, contents, save
from leffort._support.extras import needs_extra

PLAIN = """
import sys
heavy = "cv2 dask distributed huggingface_hub matplotlib onnx rasterio safetensors scipy sklearn"
sys.modules.update(dict.fromkeys(heavy.split()))
sys.stderr = sys.stdout
import leffort
from leffort.cli import main
"""


@pytest.fixture
def workplace(photo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "abc":
        save(photo, Path(f"in/{name}.png"))
    Path("scores.csv").write_text("a,0.5\nb,0.6\nc,0.7\n")


def test_the_plain_install_segments_selects_exports_draws_and_estimates(workplace, script):
    source = f"""{PLAIN}
tree = leffort.segment("in/a.png")
assert tree.select([(5, 5)]).any() and tree.graph().edges.size and tree._repr_png_()
assert not main(["segment", "in", "-o", "out", "--save", "{ALL}"])
assert not main(["view", "in/a.png", "-o", "out/a.html"])
assert not main(["difficulty", "in", "--maps", "out"])
"""
    script(source)
    assert {"a.ucm.mat", "a.overlay.png", "a.html", "a.difficulty.png"} < set(contents(Path("out")))


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("segment in -o out --preset best", "best"),
        ("segment in -o out --scheduler tcp://127.0.0.1:1", "dask"),
        ("difficulty in --model paper", "opencv"),
        ("fit-difficulty in scores.csv -o model.json", "study"),
        ("study-difficulty in scores.csv -o out", "study"),
        ("evaluate in in --kind labels --plot curves.png", "study"),
    ],
)
def test_a_missing_extra_gets_one_line(workplace, script, tmp_path, line, extra):
    said = script(f"{PLAIN}assert main({line.split()}) == 1", LEFFORT_CACHE=str(tmp_path / "cache"))
    assert re.fullmatch(rf"leffort: .* leffort\[{extra}\]; run: pip install .+\n", said)


def test_the_command_names_the_extras_own_libraries(tmp_path, monkeypatch):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    lines = ["Name: leffort", *(f"Requires-Dist: {one}" for one in project["dependencies"])]
    lines += ['Requires-Dist: a>=1; extra == "study"', 'Requires-Dist: b[c]; extra == "dask"']
    lines += ['Requires-Dist: old; python_version < "3" and extra == "study"']
    (tmp_path / "METADATA").write_text("\n".join(lines))
    monkeypatch.setattr(
        metadata, "distributions", lambda name: [metadata.Distribution.at(tmp_path)]
    )
    with pytest.raises(ImportError, match=r'pip install "a>=1"$'), needs_extra("study", "plotting"):
        import a_library_that_is_missing  # noqa: F401
