"""Writes files so that they appear whole or not at all."""

from __future__ import annotations

import os
from pathlib import Path


def write_whole(path: str | os.PathLike[str], content: bytes | str) -> None:
    target = Path(path)
    data = content.encode("utf-8", "surrogateescape") if isinstance(content, str) else content
    if target.exists() and not target.is_file():  # A pipe or a device is written to, not replaced.
        target.write_bytes(data)
        return
    target = target.resolve()
    part = target.with_name(f".leffort-{os.urandom(8).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            part.write_bytes(data)
            part.replace(target)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        remedy = "choose a writable folder with free space"
        raise OSError(error.errno, f"cannot write {path}: {error.strerror}; {remedy}") from None
