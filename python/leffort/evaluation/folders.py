"""Finds results and truth, and pairs them by name."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from leffort._input.decode import SUFFIXES
from leffort.evaluation.coco import named_coco
from leffort.evaluation.truth import annotator_files

Collection: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Sequence[Any]

# A folder's files are those of the first group that it has any of, as the rest may be notes.
_Endings: TypeAlias = Sequence[tuple[str, ...]]
_RARER: _Endings = ((".tif", ".tiff", ".bmp", ".pgm"), (".npy",), (".csv",))
_LABELS = (".labels.png", ".labels.tif")
_RESULT_ENDINGS: dict[str | None, _Endings] = {
    None: ((*_LABELS, ".ucm.mat", ".png", ".mat", ".leffort"), *_RARER),
    "edges": ((".png",), *_RARER, (".jpg", ".jpeg")),
    "labels": ((*_LABELS, ".png"), *_RARER),
    "mat": ((".ucm.mat", ".mat"),),
    "tree": ((".leffort",),),
}


def named_results(results: Collection, kind: str | None) -> dict[str, Any]:
    return _named(results, _result_endings(kind), folders=False)


def result_folders(results: Collection, kind: str | None) -> list[Collection]:
    """A folder that holds no results itself stands for its folders, one for each setting."""
    if not isinstance(results, str | os.PathLike):
        return [results]
    below = [path for path in sorted(Path(results).glob("[!.]*")) if path.is_dir()]
    direct = _list_folder(Path(results), _result_endings(kind)[0], folders=False)
    return [results] if direct or not below else list(below)


def named_truth(truth: Collection) -> dict[str, Any]:
    if isinstance(truth, str | os.PathLike) and Path(truth).suffix.lower() == ".json":
        return dict(named_coco(Path(truth)))
    return _named(truth, ((*_LABELS, ".png", ".mat"), *_RARER), folders=True)


def named_photos(photos: Collection) -> dict[str, Any]:
    return _named(photos, (tuple(sorted(SUFFIXES)),), folders=False)


def photos_for(found: Mapping[str, Any], truth: Mapping[str, Any]) -> dict[str, Any]:
    """Those that have truth. A photo must be there for each."""
    if missing := [name for name in truth if name not in found]:
        raise ValueError(f"no photo for {_some_of(missing)}")
    return {name: found[name] for name in truth}


@contextmanager
def naming(name: str, source: object) -> Iterator[None]:
    """Puts the file, or else the image's name, before a refusal."""
    try:
        yield
    except ValueError as error:
        where = str(source) if isinstance(source, str | Path) else f"image {name}"
        raise ValueError(f"{where}: {str(error).removeprefix(f'{where}: ')}") from None


def check_paired(results: Mapping[str, Any], truth: Mapping[str, Any]) -> None:
    problems = []
    for own, other, lacking in ((results, truth, "truth"), (truth, results, "result")):
        if alone := [
            str(item if isinstance(item, Path) else name)
            for name, item in own.items()
            if name not in other
        ]:
            problems.append(f"no {lacking} for {_some_of(alone)}")
    if problems:
        raise ValueError("; ".join(problems))


def _some_of(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")


def _result_endings(kind: str | None) -> _Endings:
    if kind not in _RESULT_ENDINGS:
        raise ValueError(f"kind must be edges, labels, mat or tree, not {kind!r}")
    return _RESULT_ENDINGS[kind]


def _named(collection: Collection, groups: _Endings, folders: bool) -> dict[str, Any]:
    if isinstance(collection, str | os.PathLike):
        for endings in groups:
            if found := _list_folder(Path(collection), endings, folders):
                return found
        raise ValueError(f"{collection} holds no file ending in {', '.join(groups[0])}")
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
    return dict(sorted(found.items()))
