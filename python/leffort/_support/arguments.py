"""Type checks that name the argument. Ranges are the core's to check."""

from __future__ import annotations

from numbers import Integral, Real

from leffort import _core


def whole(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if abs(int(value)) >= 2**31:
        raise ValueError(f"{name} is out of range: {value}")
    return int(value)


def real(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def thread_count(threads: int | None, name: str = "threads") -> int:
    if threads is not None and whole(name, threads) < 1:
        raise ValueError(f"{name} must be at least 1, not {threads}")
    return _core.thread_count(threads or 0)
