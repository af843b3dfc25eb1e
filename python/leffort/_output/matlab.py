"""Writes one matrix as a MATLAB level 5 file, which spares the plain install SciPy."""

from __future__ import annotations

import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

_INT8, _INT32, _UINT32, _DOUBLE, _MATRIX, _COMPRESSED = 1, 5, 6, 9, 14, 15
_DOUBLE_CLASS = 6
_COLUMNS_AT_ONCE = 64


def mat_bytes(name: str, matrix: NDArray[Any]) -> bytes:
    """As compressed doubles. Equal matrices give equal files."""
    size = 8 * matrix.size
    if size >= 2**32 - 256:
        raise ValueError(f"a .mat file holds 4 GB, not {size / 2**30:.1f}; save the tree instead")
    head = b"".join(
        [
            _element(_UINT32, struct.pack("<II", _DOUBLE_CLASS, 0)),
            _element(_INT32, struct.pack("<ii", *matrix.shape)),
            _element(_INT8, name.encode()),
            _tag(_DOUBLE, size),
        ]
    )
    packer = zlib.compressobj(1)
    parts = [packer.compress(_tag(_MATRIX, len(head) + size) + head)]
    for left in range(0, matrix.shape[1], _COLUMNS_AT_ONCE):
        columns = matrix[:, left : left + _COLUMNS_AT_ONCE].T
        parts.append(packer.compress(np.ascontiguousarray(columns, "<f8").data))
    body = b"".join([*parts, packer.flush()])
    header = b"MATLAB 5.0 MAT-file".ljust(116) + bytes(8) + b"\x00\x01IM"
    return header + _tag(_COMPRESSED, len(body)) + body


def _tag(kind: int, size: int) -> bytes:
    return struct.pack("<II", kind, size)


def _element(kind: int, data: bytes) -> bytes:
    return _tag(kind, len(data)) + data + bytes(-len(data) % 8)
