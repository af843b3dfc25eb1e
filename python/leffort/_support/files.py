"""Writes files so that they appear whole or not at all."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]
Content: TypeAlias = bytes | str | IO[bytes]

_PART = ".leffort-{}.part"


def write_whole(path: PathLike, content: Content) -> None:
    target = Path(path)
    if target.exists() and not target.is_file():  # A pipe or a device is written to, not replaced.
        _copy(content, target)
        return
    target = Path(os.path.realpath(target))
    part = target.with_name(_PART.format(os.urandom(8).hex()))
    with writing(path):
        if not os.path.isdir(target.parent):
            target.parent.mkdir(parents=True, exist_ok=True)
        try:
            _copy(content, part)
            part.replace(target)
        except BaseException:
            part.unlink(missing_ok=True)
            raise


def as_stream(content: Content) -> IO[bytes]:
    """At its start."""
    data = content.encode("utf-8", "surrogateescape") if isinstance(content, str) else content
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    stream.seek(0)
    return stream


def _copy(content: Content, target: Path) -> None:
    import shutil

    with target.open("wb") as file:
        shutil.copyfileobj(as_stream(content), file)


def prepare_folder(folder: Path) -> None:
    """Check that it can be written to, before long work starts."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        probe = folder / _PART.format(os.urandom(8).hex())
        try:
            probe.write_bytes(b"probe")
        finally:
            probe.unlink(missing_ok=True)


def remove_parts(folder: Path, before: float) -> None:
    """Clear away what a killed run left half written."""
    for part in folder.rglob(_PART.format("[0-9a-f]" * 16)):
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
def writing(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "choose a writable folder with free space"
        raise OSError(error.errno, f"cannot write {path}: {error.strerror}; {remedy}") from None
