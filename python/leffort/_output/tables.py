"""CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

_RISKY_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


def csv_text(columns: Mapping[str, Iterable[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gains a leading apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    for row in zip(*columns.values(), strict=True):
        writer.writerow(_guarded(cell) if isinstance(cell, str) else f"{cell:.6g}" for cell in row)
    return text.getvalue()


def _guarded(cell: str) -> str:
    return "'" + cell if cell.lstrip(" ").startswith(_RISKY_STARTS) else cell


def unguarded(cell: str) -> str:
    """Undoes `csv_text`'s apostrophe."""
    return cell[1:] if _guarded(cell[1:]) == cell else cell
