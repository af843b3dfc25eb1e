"""Each fit from start to end. They print their scores on the photos that set the levels."""

from __future__ import annotations

from collections.abc import Sequence

from leffort.evaluation import Evaluation
from training.fitting.costs import PARTS, fit_gated
from training.fitting.levels import calibrate
from training.fitting.paper import fit_paper
from training.fitting.scenes import Scene
from training.metadata import Entries, layout

MEASURES = ("fb", "fop", "cover", "pri", "voi")


def _judged(scenes: Sequence[Scene]) -> list[Scene]:
    """The photos that people labelled, or failing those the teacher's."""
    by_people = [scene for scene in scenes if scene.example.origin == "people"]
    return by_people or [scene for scene in scenes if scene.example.origin == "teacher"]


def _report(title: str, scored: Evaluation) -> None:
    cells = [f"{name} {scored.summary[f'{name}_ods']:.3f}" for name in MEASURES]
    print(f"{title}:", ", ".join(cells), flush=True)


def with_gated_cost(entries: Entries, scenes: Sequence[Scene]) -> Entries:
    entries, scored = calibrate(_judged(scenes), {**entries, **fit_gated(scenes)}, "gated")
    _report(str(entries["name"]), scored)
    return entries


def with_paper_cost(entries: Entries, scenes: Sequence[Scene]) -> Entries:
    photos = _judged(scenes)
    entries, scored = calibrate(photos, fit_paper(entries, photos[::3]), "paper")
    _report("paper", scored)
    return entries


def ablate(scenes: Sequence[Scene]) -> None:
    """Hides one part at a time from a cost that is fitted on none of the photos that judge it."""
    others = [scene for scene in scenes if scene.example.origin in ("teacher", "drawing")]
    trials: dict[str, list[str]] = {"nothing": [], "nothing, second seed": [], **PARTS}
    for title, without in trials.items():
        entries = {**layout("trial"), **fit_gated(others, without, seed=int("seed" in title))}
        _report(f"without {title}", calibrate(_judged(scenes), entries, "gated")[1])
