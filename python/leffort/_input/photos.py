"""Finds the photos that files and folders name, and gives each its own place among the outputs."""

from __future__ import annotations

import logging
import os
import stat
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from leffort._input.kinds import DRAWINGS, is_earlier_output, is_picture, named_as_picture, refusal
from leffort._support.files import PathLike

Notice = Callable[[Path, str], None]  # Hears of a picture that is passed over, and why.


@dataclass(frozen=True)
class Photo:
    path: Path
    stem: Path
    """Its outputs' names, less their endings, relative to the output folder."""
    problem: str | None = None
    """Why it cannot be read."""
    clash: str | None = None
    """Why its outputs have no name of their own."""

    @property
    def name(self) -> str:
        """Relative to the input folder."""
        return (self.stem.parent / self.path.name).as_posix()

    def readable_path(self) -> Path:
        if self.problem:
            raise ValueError(self.problem)
        return self.path


class Photos:
    """Walks in a fixed order, holding one folder's listing at a time."""

    def __init__(self, inputs: PathLike | Iterable[PathLike], out: PathLike | None = None) -> None:
        paths = [
            Path(one) for one in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
        ]
        self._out = None if out is None else _real(out)
        folders = {_real(path): path for path in paths if os.path.isdir(path)}
        files = {_real(path.parent) / path.name: path for path in paths if not os.path.isdir(path)}
        self._folders, self._real_folders = list(folders.values()), set(folders)
        # A shell's *.png takes in the last run's outputs too.
        self._files = [
            path
            for real, path in files.items()
            if not (self._out in real.parents and is_earlier_output(real))
        ]
        self._real_files = set(map(_real, self._files))
        if self._out in self._real_folders:
            raise ValueError(
                f"{out} is both an input and the output folder; choose another for the output"
            )
        if next(iter(self), None) is None:
            raise ValueError(
                f"no photo in {', '.join(map(str, paths))}, "
                "apart from any hidden files, vector drawings and earlier outputs"
            )

    def __iter__(self) -> Iterator[Photo]:
        return self._walk(lambda path, reason: None)

    def survey(self) -> int:
        """Counts the photos, and logs each picture that is passed over."""
        log = logging.getLogger("leffort")
        return sum(1 for _ in self._walk(lambda *why: log.warning("%s: passed over, as %s", *why)))

    def check_output(self, photo: Photo, output: Path) -> None:
        """Raises if writing there would replace an input, add one, or serve two photos."""
        real = _real(output)
        if photo.clash:
            raise ValueError(photo.clash)
        if real in self._real_files or self._nearest_root(real) in self._real_folders:
            raise ValueError(f"{output} is among the inputs; choose another folder")

    def _nearest_root(self, real: Path) -> Path | None:
        """The output folder and the input folders may lie within each other."""
        above = chain([real], real.parents)
        return next((up for up in above if up == self._out or up in self._real_folders), None)

    def _walk(self, notice: Notice) -> Iterator[Photo]:
        """Each step takes the folders that all mirror to one place."""
        pending = [(Path(), self._folders, self._files)]
        while pending:
            place, folders, named = pending.pop()
            files: dict[Path, str | None] = {path: refusal(path) for path in named}
            below = defaultdict(list)
            for folder in folders:
                try:
                    pictures, subfolders = self._list(folder, notice)
                except OSError as error:
                    yield Photo(folder, place, f"{folder}: {error.strerror}")
                    continue
                files |= pictures
                for path in subfolders:
                    below[path.name].append(path)
            yield from _named_apart(files, place)
            pending += [(place / name, below[name], []) for name in sorted(below, reverse=True)]

    def _list(self, folder: Path, notice: Notice) -> tuple[dict[Path, str | None], list[Path]]:
        """The pictures, each with its problem if it has one, and the folders to enter."""
        pictures: dict[Path, str | None] = {}
        subfolders, real = [], _real(folder)
        in_out = self._out is not None and self._nearest_root(real) == self._out
        for name in sorted(os.listdir(folder)):
            path = folder / name
            if name.startswith("."):
                if _hides_a_picture(path):
                    notice(path, "it is hidden")
                continue
            try:
                mode = path.stat().st_mode
            except OSError as error:  # A broken link may have led to a photo or a folder of them.
                # The walk is lazy, so this very run may just have removed a stale output.
                is_gone = isinstance(error, FileNotFoundError) and not path.is_symlink()
                if not is_gone and (named_as_picture(path) or not path.suffix):
                    pictures[path] = f"{path}: {error.strerror}"
                continue
            if stat.S_ISDIR(mode):
                if not _leads_back(path):
                    subfolders.append(path)
            elif not stat.S_ISREG(mode):  # Opening a pipe would wait for ever.
                if named_as_picture(path):
                    pictures[path] = f"{path}: not an ordinary file"
            elif is_earlier_output(real / name, by_name=in_out):
                continue
            elif path.suffix.lower() in DRAWINGS:
                notice(path, "it is a vector drawing")
            elif is_picture(path):
                pictures[path] = refusal(path)
        return pictures, subfolders


def _real(path: PathLike) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a looping link.


def _leads_back(folder: Path) -> bool:
    """Whether it is a link to a folder that the walk is inside."""
    if not folder.is_symlink():
        return False
    target = _real(folder)
    return _real(folder.parent).is_relative_to(target) or target in map(_real, folder.parents)


def _hides_a_picture(path: Path) -> bool:
    if path.name.startswith("._"):  # macOS keeps a file's attributes under such a name.
        return False
    try:
        return any(named_as_picture(Path(name)) for name in os.listdir(path))
    except OSError:
        return named_as_picture(path)


def _named_apart(files: dict[Path, str | None], place: Path) -> Iterator[Photo]:
    """Files whose stems clash, in any letter case, keep their whole names: x.jpg.labels.png."""
    yield from (Photo(file, place / file.name, why) for file, why in files.items() if why)
    readable = [file for file, why in files.items() if not why]
    stems = [file.stem for file in readable]
    while True:
        uses = Counter(stem.casefold() for stem in stems)
        longer = [
            file.name if uses[stem.casefold()] > 1 else stem
            for file, stem in zip(readable, stems, strict=True)
        ]
        if longer == stems:
            break
        stems = longer
    uses = Counter(stems)
    for file, stem in zip(readable, stems, strict=True):
        clash = f"{file}: another input has the same name; pass a folder that holds both instead"
        yield Photo(file, place / stem, clash=clash if uses[stem] > 1 else None)
