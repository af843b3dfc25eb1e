"""Finds the photo and the score that each row of a table gives."""

from __future__ import annotations

import csv
import unicodedata
from collections import defaultdict
from collections.abc import Container
from pathlib import Path

from leffort._input.photos import Photos
from leffort._input.table import Row, number, read_rows, spellings
from leffort._output.tables import unguarded
from leffort._support.files import PathLike

_NAME_HEADINGS = {"name", "file", "filename", "file name", "file_name", "photo", "image", "path"}
_SCORE_HEADINGS = {"score", "fb", "f"}


def scored_photos(
    folder: PathLike, table: PathLike, column: str | None = None
) -> dict[Path, float]:
    """A row names a photo by its path, or by the end of it, with or without the suffix."""
    known = _photos_by_name(Path(folder))
    scores: dict[Path, float] = {}
    try:
        headings, rows = _split_heading(read_rows(Path(table)), known)
        names, values = _columns(headings, rows, known, column)
        for line, cells in rows:
            name, found = cells[names], known.get(_key(cells[names]), [])
            score = number(cells[values])
            if len(found) > 1:
                cause = f"{name!r} could be {found[0]} or {found[1]}"
            elif not found:
                cause = f"{name!r} is not a photo in {folder}"
                if any(unicodedata.category(one) == "Cs" for one in name):  # Undecoded bytes.
                    cause += "; save the table as CSV UTF-8"
            elif score is None or not 0 <= score <= 1:
                cause = f"the score of {name} must be a number in 0..1, not {cells[values]!r}"
            elif scores.setdefault(found[0], score) != score:
                cause = f"{name} already has the score {scores[found[0]]}; keep one"
            else:
                continue
            raise ValueError(f"line {line}: {cause}")
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{table}: {error}") from None
    return dict(sorted(scores.items()))


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", unguarded(name)).replace("\\", "/").removeprefix("./")


def _photos_by_name(folder: Path) -> dict[str, list[Path]]:
    if not folder.is_dir():
        raise NotADirectoryError(f"{folder} is not a folder of photos")
    partial: dict[str, list[Path]] = defaultdict(list)
    whole: dict[str, list[Path]] = defaultdict(list)
    for photo in Photos(folder):
        for path in () if photo.problem else (photo.path, photo.path.with_suffix("")):
            parts = path.absolute().parts
            endings = [path, *(Path(*parts[start:]) for start in range(len(parts)))]
            for names, paths in (whole, [path.relative_to(folder)]), (partial, endings):
                for name in set().union(*(spellings(_key(str(one))) for one in paths)):
                    names[name].append(photo.path)
    return partial | whole


def _split_heading(rows: list[Row], known: Container[str]) -> tuple[list[str], list[Row]]:
    """The heading lies above the first photo or number. Rows above it are titles."""
    for first, (_, cells) in enumerate(rows):
        scored = sum(map(bool, cells)) > 1 and any(number(cell) is not None for cell in cells)
        if scored or any(_key(cell) in known for cell in cells):
            above = [[cell.casefold() for cell in row] for _, row in rows[:first]]
            heading = max(above, key=_likeness_to_heading, default=[""] * len(cells))
            return heading, rows[above.index(heading) + 1 if above else 0 :]
    raise ValueError("no row holds a photo's name and a score; save the table as CSV UTF-8")


def _likeness_to_heading(cells: list[str]) -> tuple[bool, int]:
    return not _SCORE_HEADINGS.isdisjoint(cells), sum(map(bool, cells))


def _columns(
    headings: list[str], rows: list[Row], known: Container[str], column: str | None
) -> tuple[int, int]:
    """Of the names, which is the one that names the most photos, and of the scores."""
    columns = dict(enumerate(zip(*(cells for _, cells in rows), strict=True)))
    named = {i: sum(_key(cell) in known for cell in cells) for i, cells in columns.items()}
    names = max(columns, key=lambda i: (named[i], headings[i] in _NAME_HEADINGS))
    del columns[names]
    numeric = [i for i, cells in columns.items() if any(number(c) is not None for c in cells)]
    wanted = _SCORE_HEADINGS if column is None else spellings(column.casefold())
    values = [i for i in columns if headings[i] in wanted] or ([] if column else numeric)
    if len(values) != 1:
        choices = ", ".join(headings[i] or "(no heading)" for i in numeric) or "no numbers"
        raise ValueError(f"name one column of scores with --column; the table has {choices}")
    width = max((i + 1 for i, heading in enumerate(headings) if heading), default=0)
    for line, cells in rows:  # Cells past the heading come from a decimal comma, unquoted.
        if width > 1 and any(cells[width:]):
            raise ValueError(f"line {line} has more cells than the heading; write numbers as 0.5")
    return names, values[0]
