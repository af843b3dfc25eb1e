"""Records the files that leffort wrote into a folder, and what each was made from.

A job can then resume, never serves a stale file, and never replaces a file that is the user's.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from leffort._support.files import Content, PathLike, as_stream, checksum, write_whole

FOLDER = ".leffort-stamps"


class _Entry(NamedTuple):
    """Checksums, in the order in which they are stored."""

    photo: str
    recipe: str
    written: str
    replaced: str = ""
    """The entry is saved before the file, so a killed run may leave this earlier one in place."""


class Stamp:
    """The record of the outputs under `out` whose names start with `stem`.

    `photo` and `recipe` are checksums of what they are being made from now.
    """

    def __init__(
        self, out: Path, stem: PathLike, photo: str = "", recipe: str = "", overwrite: bool = False
    ) -> None:
        self._path = out / FOLDER / f"{stem}.stamp"
        self._source, self._overwrite = (photo, recipe), overwrite
        try:
            stored = json.loads(self._path.read_bytes())
            self._entries = {name: _Entry(*entry) for name, entry in stored.items()}
        except (OSError, ValueError, TypeError, AttributeError):
            self._entries = {}  # Every output is then made again, and compared.

    def lists(self, output: Path) -> bool:
        return output.name in self._entries

    def is_current(self, output: Path) -> bool:
        entry = self._entries.get(output.name)
        return entry is not None and entry[:3] == (*self._source, _state(output))

    def remove_if_stale(self, output: Path) -> None:
        """If it is as leffort wrote it, but not known to be of the present photo."""
        entry = self._entries.get(output.name)
        if entry and self._owns(output, state := _state(output)):
            of_this_photo = (entry.photo, entry.written) == (self._source[0], state)
            if not of_this_photo and not output.is_symlink():
                output.unlink(missing_ok=True)

    def write(self, contents: Mapping[Path, Content]) -> list[Path]:
        """Returns the paths that were left alone, because they hold something of the user's."""
        kept, due = [], {}
        for output, content in contents.items():
            stream, state = as_stream(content), _state(output)
            new = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
            owned = self._owns(output, state)
            if state not in (None, new) and not owned and not self._overwrite:
                kept.append(output)
                continue
            self._entries[output.name] = _Entry(
                *self._source, new, state if state and owned else ""
            )
            if state != new:
                due[output] = stream
        if len(kept) < len(contents):
            write_whole(self._path, json.dumps(self._entries))
        for output, stream in due.items():
            write_whole(output, stream)
        return kept

    def _owns(self, output: Path, state: str | None) -> bool:
        is_private = output.parent == self._path.parent
        return is_private or (self.lists(output) and state in self._entries[output.name][2:])


def _state(output: Path) -> str | None:
    if not os.path.lexists(output):
        return None
    return checksum(output) if os.path.isfile(output) else "not a file"


def kept_message(kept: Iterable[Path]) -> str:
    names = ", ".join(map(str, kept))
    return f"kept {names}: edited, or not written by leffort; to replace, use --overwrite"


def write_reports(folder: PathLike, contents: Mapping[str, Content], overwrite: bool) -> None:
    """Writes what it may, by name, and then raises if a file of the user's was in the way."""
    stamp = Stamp(Path(folder), ".reports", overwrite=overwrite)
    if kept := stamp.write({Path(folder, name): content for name, content in contents.items()}):
        raise FileExistsError(kept_message(kept))


def is_recorded(file: Path, ending: str) -> bool:
    """Whether a folder above the file has a stamp that lists it."""
    stem = file.with_name(file.name.removesuffix(ending))
    return any(
        Stamp(out, stem.relative_to(out)).lists(file)
        for out in stem.parents
        if os.path.isdir(out / FOLDER)
    )
