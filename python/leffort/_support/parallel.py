"""Maps a function over many items, lazily and in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TypeVar

from leffort._support.arguments import thread_count

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def _ordered_map(
    function: Callable[[Item], Outcome], items: Iterable[Item], executor: Executor, ahead: int
) -> Iterator[Outcome]:
    """Unlike `Executor.map`, holds no more than `ahead` items or outcomes at once."""
    pending: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(function, item))
            if len(pending) >= ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def spread(
    function: Callable[[Item], Outcome],
    items: Iterable[Item],
    executor: Executor | None,
    workers: int,
) -> Iterator[Outcome]:
    """Without an executor, on that many threads."""
    if executor is None and workers == 1:
        yield from map(function, items)
        return
    pool = executor or ThreadPoolExecutor(workers)
    try:
        yield from _ordered_map(function, items, pool, 4 * workers)
    finally:
        if executor is None:
            pool.shutdown(wait=False)  # Ctrl-C need not wait for the items in hand.


def map_all(
    function: Callable[[Item], Outcome],
    items: Collection[Item],
    threads: int | None = None,
    progress: str | None = None,
) -> list[Outcome]:
    """`progress` labels a bar, which shows only on a terminal."""
    from tqdm import tqdm

    outcomes = spread(function, items, None, thread_count(threads))
    return list(
        tqdm(outcomes, progress, len(items), leave=False, disable=None if progress else True)
    )
