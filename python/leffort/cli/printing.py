"""Keeps file names from acting on the terminal."""

from __future__ import annotations

import logging
import sys


def printable(text: str) -> str:
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text)


def complain(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(f"leffort: {printable(message)}", file=sys.stderr)


class Complaints(logging.Handler):
    """Prints the library's notices as lines of the command's own."""

    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())
