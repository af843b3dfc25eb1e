"""The examples in the docs and the docstrings run."""

import doctest
import importlib
import re
import shlex
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Lines that need a data set, a cluster or a download name them in capitals, or name `best`.
NOT_RUN = re.compile(r"\b[A-Z]{4,}|best")


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.fixture
def workplace(large_photo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(large_photo).save("photo.jpg")
    Path("photos").mkdir()
    for index, name in enumerate("abcd"):
        Image.fromarray(large_photo[40 * index :: 2, 60 * index :: 2]).save(f"photos/{name}.jpg")
    Path("scores.csv").write_text("name,score\na,0.8\nb,0.7\nc,0.6\nd,0.75\n")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") and page.stem != "recipes"],
    ids=lambda page: page.name,
)
def test_python_examples_run(page, workplace):
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {})


def test_commands_run(workplace, command):
    lines = [
        line.split(" #")[0]
        for page in PAGES
        for block in blocks(page, "sh")
        for line in block.splitlines()
    ]
    commands = [line for line in lines if line.startswith("leffort ") and not NOT_RUN.search(line)]
    assert len(commands) > 5
    for line in commands:
        assert command(*shlex.split(line)[1:])[::2] == (0, ""), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "module",
    [
        "_segment",
        "_hierarchy",
        "_cut_out",
        "evaluation.clicks",
        "_output.geojson",
        "_output.outlines",
        "_output.pooling",
        "evaluation.run",
        "evaluation.superpixels",
    ],
)
def test_docstring_examples_hold(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"leffort.{module}"))
    assert (failed, attempted > 0) == (0, True)
