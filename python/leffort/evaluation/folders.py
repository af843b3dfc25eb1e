"""Finds results and truth, and pairs them by name."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from leffort._input.decode import SUFFIXES
from leffort.evaluation.truth import annotator_files

Collection: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Sequence[Any]

_RESULT_ENDINGS = {
    None: (".labels.png", ".ucm.mat", ".png", ".mat", ".leffort"),
    "edges": (".png",),
    "labels": (".labels.png", ".png"),
    "mat": (".ucm.mat", ".mat"),
    "tree": (".leffort",),
}


def named_results(results: Collection, kind: str | None) -> dict[str, Any]:
    if kind not in _RESULT_ENDINGS:
        raise ValueError(f"kind must be edges, labels, mat or tree, not {kind!r}")
    return _named(results, _RESULT_ENDINGS[kind], folders=False)


def named_truth(truth: Collection) -> dict[str, Any]:
    return _named(truth, (".labels.png", ".png", ".mat"), folders=True)


def named_photos(folder: Path) -> dict[str, Any]:
    return _named(folder, tuple(sorted(SUFFIXES)), folders=False)


def check_paired(results: Mapping[str, Any], truth: Mapping[str, Any]) -> None:
    problems = []
    for own, other, lacking in ((results, truth, "truth"), (truth, results, "result")):
        if alone := [
            str(item if isinstance(item, Path) else name)
            for name, item in own.items()
            if name not in other
        ]:
            more = f" and {len(alone) - 5} more" if len(alone) > 5 else ""
            problems.append(f"no {lacking} for {', '.join(alone[:5])}{more}")
    if problems:
        raise ValueError("; ".join(problems))


def _named(collection: Collection, endings: tuple[str, ...], folders: bool) -> dict[str, Any]:
    if isinstance(collection, str | os.PathLike):
        return _list_folder(Path(collection), endings, folders)
    if not isinstance(collection, Mapping | Sequence) or not collection:
        raise TypeError("expected a folder, or a list or dict with one entry for each image")
    items = collection.items() if isinstance(collection, Mapping) else enumerate(collection)
    return {str(name): item for name, item in items}


def _list_folder(folder: Path, endings: tuple[str, ...], folders: bool) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        lower = path.name.lower()
        if lower.startswith(".") or lower.endswith(".overlay.png"):
            continue
        if path.is_dir():
            name = path.name if folders and annotator_files(path) else None
        else:
            name = next((path.name[: -len(end)] for end in endings if lower.endswith(end)), None)
        if name in found:
            remedy = "keep one, or for results choose with --kind"
            raise ValueError(f"both {found[name]} and {path} stand for {name}; {remedy}")
        if name:
            found[name] = path
    if not found:
        raise ValueError(f"{folder} holds no file ending in {', '.join(endings)}")
    return dict(sorted(found.items()))
