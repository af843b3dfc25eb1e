"""Keeps the decoders' remarks on metadata from being printed, for our own calls only."""

from __future__ import annotations

import logging
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_reading = ContextVar("reading", default=False)
_filters_in_use = threading.RLock()

if hasattr(os, "register_at_fork"):  # A child must not inherit the lock held.
    os.register_at_fork(
        before=_filters_in_use.acquire,
        after_in_parent=_filters_in_use.release,
        after_in_child=_filters_in_use._at_fork_reinit,  # type: ignore[attr-defined]
    )


def _is_not_ours(_: logging.LogRecord) -> bool:
    return not _reading.get()


@contextmanager
def without_logs(library: str) -> Iterator[None]:
    """What the host program's own calls log, on any thread, still shows."""
    logging.getLogger(library).addFilter(_is_not_ours)
    before = _reading.set(True)
    try:
        yield
    finally:
        _reading.reset(before)


@contextmanager
def without_pillow_warnings() -> Iterator[None]:
    """Python's filters belong to the process, so hold this only while a header is parsed."""
    with _filters_in_use, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"PIL\.")
        yield
