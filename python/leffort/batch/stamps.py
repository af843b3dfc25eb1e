"""Remembers what each output was made from, so that a job resumes and never serves a stale file."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from leffort import _core
from leffort._models.presets import DATA
from leffort._support.files import checksum, write_whole

FOLDER = ".leffort-stamps"


@cache
def _program() -> str:
    files = [
        Path(_core.__file__),
        Path(__file__).parents[1] / "__init__.py",
        *sorted(DATA.glob("*.onnx")),
    ]
    return "".join(map(checksum, files))


class Stamp:
    """For each output of one photo: the photo's checksum, the recipe's, and the file as written."""

    def __init__(self, out: Path, stem: Path, photo: Path, recipe: object) -> None:
        self._path = out / FOLDER / f"{stem}.stamp"
        self._source = [
            checksum(photo),
            hashlib.sha256(f"{recipe}{_program()}".encode()).hexdigest(),
        ]
        self._entries: dict[str, list[Any]] = {}
        with suppress(OSError, ValueError):  # With no record, every output is made again.
            self._entries = json.loads(self._path.read_bytes())

    def is_current(self, output: Path) -> bool:
        return self._entries.get(output.name) == self._source + _state(output)

    def is_of_another_photo(self, output: Path) -> bool:
        """Whether the file is still as it was written, but the photo has changed since."""
        entry = self._entries.get(output.name)
        return entry is not None and entry[0] != self._source[0] and entry[2:] == _state(output)

    def write(self, contents: Mapping[Path, bytes | str]) -> None:
        for output, content in contents.items():
            write_whole(output, content)
            self._entries[output.name] = self._source + _state(output)
        write_whole(self._path, json.dumps(self._entries))


def _state(output: Path) -> list[Any]:
    return [checksum(output)] if output.is_file() else []
