"""Puts failures into words."""

from __future__ import annotations

from pathlib import Path

from leffort._support.extras import MissingExtraError

# What bad input, a small machine or a plain install raise.
FAILURES = (ValueError, TypeError, OSError, MemoryError, MissingExtraError)


def describe(error: Exception, subject: Path | None = None) -> str:
    """One line that names the subject, if there is one, and the cause."""
    cause = str(error)
    if isinstance(error, MemoryError):
        cause = "out of memory; use fewer workers or a smaller working size"
    elif isinstance(error, OSError) and error.strerror:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif not isinstance(error, FAILURES):
        cause = f"{type(error).__name__}: {cause}"
    return cause if subject is None or cause.startswith(f"{subject}:") else f"{subject}: {cause}"
