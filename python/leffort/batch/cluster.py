"""Joins a Dask cluster."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """Give an executor on the cluster, and the number of threads that its workers have."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise OSError("--scheduler needs Dask; run: pip install 'leffort[dask]'") from None

    with Client(address, timeout=10) as client:
        try:
            yield client.get_executor(pure=False), max(4, sum(client.nthreads().values()))
        except KilledWorker as error:
            raise OSError(
                f"workers keep dying; give them more memory and run again: {error}"
            ) from None
