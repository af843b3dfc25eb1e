"""Reads the cells of a table that a spreadsheet saved as text."""

from __future__ import annotations

import csv
import io
import json
import unicodedata
from pathlib import Path

Row = tuple[int, list[str]]  # The line's number and its cells.


def read_rows(path: Path) -> list[Row]:
    """Those that are not empty, all of one width, by the delimiter that splits the most lines."""
    content = path.read_bytes()
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise ValueError("this is a workbook; save the sheet as CSV UTF-8")
    text = content.decode(json.detect_encoding(content), "surrogateescape")  # By its BOM.

    def split(delimiter: str) -> list[Row]:
        lines = io.StringIO(text, newline=None)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return [(reader.line_num, [cell.strip() for cell in row]) for row in reader]

    rows = max(map(split, "\t;|,"), key=lambda rows: sum(len(cells) > 1 for _, cells in rows))
    width = max((len(cells) for _, cells in rows), default=0)
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows if any(cells)]


def spellings(word: str) -> set[str]:
    """The cells that stand for it: Excel's plain CSV is Windows-1252, which nothing declares."""
    composed = unicodedata.normalize("NFC", word)
    in_excel = composed.encode("cp1252", "ignore")
    if len(in_excel) < len(composed):
        return {composed}
    return {composed, in_excel.decode("utf-8", "surrogateescape")}


def number(cell: str) -> float | None:
    """With a decimal point or comma, or as a percentage."""
    text = unicodedata.normalize("NFKC", cell).replace(",", ".")
    try:
        return float(text[:-1].rstrip() + "e-2" if text.endswith("%") else text)
    except ValueError:
        return None
