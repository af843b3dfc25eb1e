"""Many photos at once: on threads, on any `concurrent.futures` executor, or on a Dask cluster."""

from leffort.batch.outputs import Recipe
from leffort.batch.run import Outcome, segment_files, segment_many

__all__ = ["Outcome", "Recipe", "segment_files", "segment_many"]
