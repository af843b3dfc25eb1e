"""Reads a table of scores, as spreadsheets save it, and finds the photo that each row names."""

from __future__ import annotations

import csv
import io
import unicodedata
from collections import defaultdict
from pathlib import Path

from leffort._input.photos import Photos
from leffort._output.tables import unguarded
from leffort._support.files import PathLike

Row = tuple[int, list[str]]  # The line's number and its cells.
_NAME_HEADINGS = (
    "name",
    "file",
    "filename",
    "file name",
    "file_name",
    "photo",
    "image",
    "path",
    "id",
)
_SCORE_HEADINGS = ("score", "fb", "f")


def scored_photos(
    folder: PathLike, table: PathLike, column: str | None = None
) -> dict[Path, float]:
    """A row names a photo by its path, or by the end of it, with or without the suffix."""
    known = _photos_by_name(Path(folder))
    scores: dict[Path, float] = {}
    try:
        rows = _read_rows(Path(table))
        first, names, values = _layout(rows, known, column)
        for line, cells in rows[first:]:
            name, text = cells[names], cells[values]
            found, score = known.get(_key(name), []), _number(text)
            if len(found) != 1:
                cause = (
                    f"could be {found[0]} or {found[1]}" if found else f"is not a photo in {folder}"
                )
                raise ValueError(f"line {line}: {name!r} {cause}")
            if score is None or not 0 <= score <= 1:
                raise ValueError(
                    f"line {line}: the score of {name} must be a number in 0..1, not {text!r}"
                )
            if scores.setdefault(found[0], score) != score:
                raise ValueError(
                    f"line {line}: {name} already has the score {scores[found[0]]}; keep one"
                )
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{table}: {error}") from None
    return dict(sorted(scores.items()))


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", unguarded(name)).replace("\\", "/").removeprefix("./")


def _photos_by_name(folder: Path) -> dict[str, list[Path]]:
    if not folder.is_dir():
        raise NotADirectoryError(f"{folder} is not a folder of photos")
    partial, whole = defaultdict(list), defaultdict(list)
    for photo in Photos(folder):
        for path in (photo.path, photo.path.with_suffix("")):
            whole[_key(str(path.relative_to(folder)))].append(photo.path)
            parts = path.absolute().parts
            for ending in {str(path), *(str(Path(*parts[start:])) for start in range(len(parts)))}:
                partial[_key(ending)].append(photo.path)
    return partial | whole


def _read_rows(path: Path) -> list[Row]:
    """With the delimiter that splits the most lines. A decimal comma never splits the heading."""
    from charset_normalizer import from_path

    # Names must match real files, so a wrong encoding cannot pass unnoticed.
    text = str(from_path(path, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best())

    def split(delimiter: str) -> list[Row]:
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True
        )
        return [(reader.line_num, [cell.strip() for cell in row]) for row in reader]

    rows = max(map(split, "\t;|,"), key=lambda rows: sum(len(cells) > 1 for _, cells in rows))
    width = max((len(cells) for _, cells in rows), default=0)
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows if any(cells)]


def _number(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text)
    try:
        return float(
            text.removesuffix("%").replace(",", ".") + ("e-2" if text.endswith("%") else "")
        )
    except ValueError:
        return None


def _layout(
    rows: list[Row], known: dict[str, list[Path]], column: str | None
) -> tuple[int, int, int]:
    """The first row of data, and the columns of names and of scores."""

    def is_data(cells: list[str]) -> bool:
        return sum(map(bool, cells)) > 1 and any(_number(cell) is not None for cell in cells)

    first = next(
        (
            i
            for i, (_, cells) in enumerate(rows)
            if is_data(cells) or any(_key(c) in known for c in cells)
        ),
        None,
    )
    if first is None:
        raise ValueError("no row holds a photo's name and a score; save the table as CSV UTF-8")
    columns = list(zip(*(cells for _, cells in rows[first:]), strict=True))
    headings = [cell.casefold() for cell in rows[first - 1][1]] if first else [""] * len(columns)
    places = range(len(columns))
    names = max(
        places,
        key=lambda i: (
            sum(_key(cell) in known for cell in columns[i]),
            headings[i] in _NAME_HEADINGS,
        ),
    )
    numeric = [
        i for i in places if i != names and any(_number(cell) is not None for cell in columns[i])
    ]
    wanted = _SCORE_HEADINGS if column is None else (column.casefold(),)
    values = [i for i in places if i != names and headings[i] in wanted] or (
        numeric if column is None else []
    )
    if len(values) != 1:
        choices = ", ".join(headings[i] or "(no heading)" for i in numeric) or "no numbers"
        raise ValueError(f"name one column of scores with --column; the table has {choices}")
    if sum(map(bool, headings)) > 1:  # Cells past the heading come from a decimal comma, unquoted.
        last = max(i for i in places if headings[i])
        for line, cells in rows[first:]:
            if any(cells[last + 1 :]):
                raise ValueError(
                    f"line {line} has more cells than the heading; write numbers as 0.5"
                )
    return first, names, values[0]
