"""Finds the photos that files and folders name, and gives each its own place among the outputs."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from leffort._input.decode import SUFFIXES
from leffort._support.files import PathLike

_REFUSED_BY_NAME = {".heic", ".heif", ".avif"}  # Photos too, so they must not be passed over.


@dataclass(frozen=True)
class Photo:
    path: Path
    stem: Path
    """Its outputs' names, less their endings, relative to the output folder."""
    problem: str | None = None


class Photos:
    """Walks in a fixed order, holding one folder's listing at a time. Never enters `out`."""

    def __init__(self, inputs: PathLike | Iterable[PathLike], out: PathLike | None = None) -> None:
        paths = [
            Path(one) for one in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
        ]
        self._folders = list({path.resolve(): path for path in paths if path.is_dir()}.values())
        self._files = list(
            {
                path.parent.resolve() / path.name: path for path in paths if not path.is_dir()
            }.values()
        )
        self._real_folders = {folder.resolve() for folder in self._folders}
        self._real_files = {os.path.realpath(file) for file in self._files}
        self._out = None if out is None else Path(out).resolve()
        if self._out in self._real_folders:
            raise ValueError(
                f"{out} is both an input and the output folder; choose another for the output"
            )
        if next(iter(self), None) is None:
            raise ValueError(
                f"no JPEG, PNG, TIFF, WebP or BMP file in {', '.join(map(str, paths))}"
            )

    def __iter__(self) -> Iterator[Photo]:
        return self._walk(Path(), self._folders, self._files)

    def count(self) -> int:
        return sum(1 for _ in self)

    def holds(self, path: Path) -> bool:
        """Whether writing there would replace an input, or add one."""
        real = Path(os.path.realpath(path))
        nearest = next(
            (up for up in real.parents if up == self._out or up in self._real_folders), None
        )
        return str(real) in self._real_files or nearest in self._real_folders

    def _walk(
        self, place: Path, folders: list[Path], named: Iterable[Path] = ()
    ) -> Iterator[Photo]:
        """The folders are those that all mirror to one place."""
        files, below = list(named), defaultdict(list)
        for folder in folders:
            try:
                entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
            except OSError as error:
                yield Photo(folder, place, f"{folder}: {error.strerror}")
                continue
            for entry in sorted(entries, key=lambda entry: entry.name):
                path = Path(entry)
                if entry.is_dir():
                    loops = entry.is_symlink() and path.resolve() in [
                        up.resolve() for up in path.parents
                    ]
                    if not loops and path.resolve() != self._out:
                        below[entry.name].append(path)
                elif path.suffix.lower() in SUFFIXES | _REFUSED_BY_NAME:
                    files.append(path)
        yield from _named_apart(list(dict.fromkeys(files)), place)
        for name in sorted(below):
            yield from self._walk(place / name, below[name])


def _named_apart(files: list[Path], place: Path) -> Iterator[Photo]:
    """Files whose stems clash, in any letter case, keep their whole names: x.jpg.labels.png."""
    stems = [file.stem for file in files]
    while True:
        uses = Counter(stem.casefold() for stem in stems)
        longer = [
            file.name if uses[stem.casefold()] > 1 else stem
            for file, stem in zip(files, stems, strict=True)
        ]
        if longer == stems:
            break
        stems = longer
    uses = Counter(stems)
    for file, stem in zip(files, stems, strict=True):
        clash = f"{file}: another input has the same name; pass a folder that holds both instead"
        yield Photo(file, place / stem, clash if uses[stem] > 1 else None)
