"""Writes files so that they appear whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

_PART = ".leffort-{}.part"


def write_whole(path: str | os.PathLike[str], content: bytes | str) -> None:
    target = Path(path)
    data = content.encode("utf-8", "surrogateescape") if isinstance(content, str) else content
    if target.exists() and not target.is_file():  # A pipe or a device is written to, not replaced.
        target.write_bytes(data)
        return
    target = target.resolve()
    part = target.with_name(_PART.format(os.urandom(8).hex()))
    with _writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            part.write_bytes(data)
            part.replace(target)
        finally:
            part.unlink(missing_ok=True)


def prepare_folder(folder: Path) -> None:
    """Check that it can be written to, before long work starts."""
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        probe = folder / _PART.format(os.urandom(8).hex())
        try:
            probe.write_bytes(b"probe")
        finally:
            probe.unlink(missing_ok=True)


def remove_parts(folder: Path, before: float) -> None:
    """Clear away what a killed run left half written."""
    for part in folder.rglob(_PART.format("*")):
        with suppress(OSError):  # Another run may own it.
            if part.stat().st_mtime < before:
                part.unlink()


def check_not_input(output: Path, inputs: Iterable[str | os.PathLike[str]]) -> None:
    if output.exists() and any(os.path.exists(one) and output.samefile(one) for one in inputs):
        raise ValueError(f"{output} is an input; choose another name for the output")


def checksum(path: Path) -> str:
    import hashlib

    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _writing(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "choose a writable folder with free space"
        raise OSError(error.errno, f"cannot write {path}: {error.strerror}; {remedy}") from None
