"""Saves Matplotlib figures without pyplot, so with no window and no global state."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any

from leffort._support.extras import needs_extra
from leffort._support.files import PathLike, prepare_folder, write_whole


def new_figure(width: float, height: float) -> Any:
    with needs_extra("study", "plotting"):
        from matplotlib.figure import Figure

    return Figure((width, height), dpi=110, layout="constrained")


def check_figure_path(path: Path) -> None:
    """Finds what would stop the plot, before long work starts."""
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".svg", ".pdf", ".eps"):
        raise ValueError(f"{path}: a plot's name must end in .png, .jpg, .svg, .pdf or .eps")
    new_figure(1, 1)
    prepare_folder(path.parent)


def figure_bytes(figure: Any, kind: str = "png") -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=kind)
    return content.getvalue()


def save_figure(figure: Any, path: PathLike) -> None:
    """The format follows the file's ending."""
    write_whole(path, figure_bytes(figure, Path(path).suffix[1:].lower() or "png"))
