"""Tells which of a folder's files are pictures, without decoding them."""

from __future__ import annotations

import re
from pathlib import Path

from leffort._input.decode import SUFFIXES
from leffort._support.png import SIGNATURE
from leffort._support.stamps import is_recorded

DRAWINGS = frozenset({".svg", ".svgz", ".eps", ".ai", ".emf", ".wmf"})

_OUTPUT_ENDINGS = (".labels.png", ".labels.tif", ".overlay.png", ".difficulty.png", ".svg")
# Most of these are TIFFs whose first picture is a thumbnail.
_CAMERA_RAW = re.compile(
    r"\.(3fr|arw|cr[23w]|dcr|dng|erf|iiq|kdc|mef|mos|mrw|nef|nrw|orf|pef|ra[fw]|rw[2l]|sr[2fw]|x3f)"
)
# The decoder is given these too, so that each is either read or named.
_OTHER_PICTURES = re.compile(
    r"\.(avif|bpg|dcm|dpx|exr|fits|gif|hdr|hei[cf]|hif|j2k|jp2|jx[lr]|p[abfgnp]m|pcx|ps[bd]|qoi"
    r"|tga|wdp|xcf)"
)
_SIDECARS = frozenset({".ovr", ".msk", ".thm"})  # A raster's overviews and mask; a thumbnail.
_TOLD_BY_HEADER = ("JPEG", "PNG", "TIFF", "WEBP", "GIF", "BMP")


def named_as_picture(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in SUFFIXES or any(
        kind.fullmatch(suffix) for kind in (_OTHER_PICTURES, _CAMERA_RAW)
    )


def is_picture(file: Path) -> bool:
    """By its name or else by its header, as downloads often lose their suffixes."""
    if named_as_picture(file):
        return True
    if file.suffix.lower() in _SIDECARS:
        return False
    from PIL import Image

    Image.init()
    start = _start(file)
    tests = (Image.OPEN[name][1] for name in _TOLD_BY_HEADER if name in Image.OPEN)
    # Text may start with "BM", but holds no zero byte.
    return b"\0" in start and any(test and test(start) for test in tests)


def refusal(path: Path) -> str | None:
    raw = _CAMERA_RAW.fullmatch(path.suffix.lower())
    return f"{path}: camera raw files are not read; export a JPEG or TIFF" if raw else None


def is_earlier_output(file: Path, *, by_name: bool = False) -> bool:
    """Outside the output folder a name is not proof enough: it takes a signature or a stamp."""
    ending = next((one for one in _OUTPUT_ENDINGS if file.name.endswith(one)), None)
    return ending is not None and (
        by_name or SIGNATURE.encode() in _start(file) or is_recorded(file, ending)
    )


def _start(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(1024)
    except OSError:
        return b""
