"""Runs a job on a Dask cluster, and puts the cluster's troubles into one line."""

from __future__ import annotations

import logging
import pkgutil
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from typing import Any

import leffort
from leffort._support.extras import needs_extra
from leffort.batch.run import Outcome

CONNECTING_SECONDS = 5
ANSWERING_SECONDS = 15  # A scheduler that is silent for this long counts as lost.
_ADVICE = "the scheduler and its workers need the same Python, Dask and leffort as this machine"


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """Give an executor of photos on the cluster, and the number of threads that its workers have.

    It silences Dask's own reports for the whole process, so it is for the command line alone.
    """
    with needs_extra("dask", "--scheduler"):
        import distributed  # noqa: F401

    for name in ("distributed", "distributed.client", "tornado", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", module="distributed")
    try:
        client = _connected(address)
    except Exception as error:
        raise OSError(
            f"no Dask scheduler of this version answers at {address} ({_gist(error)}); "
            "check the address, and that it is running"
        ) from None
    try:
        cluster = _Cluster(client, address)
        yield cluster, max(4, cluster.wait_for_threads())
    finally:
        with suppress(Exception):  # A lost scheduler cannot say goodbye.
            client.close(timeout=1)


def _connected(address: str) -> Any:
    """Dask's own time limit does not cover a server that accepts the call and then says nothing."""
    from distributed import Client, comm

    answer: Future[Any] = Future()

    def connect() -> None:
        try:
            comm.resolve_address(address)  # A client that fails on this cannot be closed.
            answer.set_result(Client(address, timeout=CONNECTING_SECONDS, set_as_default=False))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=connect, daemon=True).start()
    return answer.result(CONNECTING_SECONDS + 1)


class _Cluster(Executor):
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address, self._waiting = client, address, False
        self._checked: set[str] = set()

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Any:
        with self._explaining():
            future = self._client.submit(
                _on_worker, leffort.__version__, function, *arguments, pure=False
            )
        return _Pending(lambda: self._outcome(future, arguments[0]), future.release)

    def wait_for_threads(self) -> int:
        while not (count := self._threads()):
            time.sleep(0.2)
        return count

    def _threads(self) -> int:
        try:
            ask = self._client.scheduler.ncores
            threads = self._client.sync(ask, callback_timeout=ANSWERING_SECONDS)
        except Exception:
            raise ConnectionError(
                f"lost the scheduler at {self._address}; run the same command again to resume"
            ) from None
        if new := [worker for worker in threads if worker not in self._checked]:
            self._check(new)
        if not threads and not self._waiting:
            logging.getLogger("leffort").warning(
                "waiting for workers; start one with: dask worker %s", self._address
            )
        self._waiting = not threads
        return sum(threads.values())

    def _check(self, workers: list[str]) -> None:
        """A worker that cannot unpack a task dies of it, and says nothing."""
        versions = {}
        with suppress(Exception):  # One of them may just have died, or be busy.
            versions = self._client.run(
                pkgutil.resolve_name,
                "leffort:__version__",
                workers=workers,
                on_error="return",
                callback_timeout=CONNECTING_SECONDS,
            )
        if any(isinstance(version, ImportError) for version in versions.values()):
            raise ConnectionError(f"{self._address}: a worker lacks leffort; {_ADVICE}")
        self._checked.update(versions)

    def _outcome(self, future: Any, photo: Any) -> Outcome:
        from distributed import KilledWorker

        with self._explaining():
            while True:
                try:
                    return future.result(timeout=1)
                except KilledWorker:
                    cause = "its workers keep dying; give them more memory"
                    return Outcome(photo.path, error=f"{photo.path}: {cause}")
                except TimeoutError:
                    self._threads()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        from asyncio import CancelledError

        try:
            yield
        except ConnectionError:
            raise
        except (Exception, CancelledError) as error:
            self._threads()  # The likeliest cause is a lost scheduler.
            raise OSError(f"{self._address}: {_gist(error)}; {_ADVICE}") from None


class _Pending:
    """As much of a `Future` as `spread` uses. Dask's own would wait for a lost scheduler."""

    def __init__(self, result: Callable[[], Outcome], cancel: Callable[[], None]) -> None:
        self.result, self.cancel = result, cancel


def _on_worker(version: str, function: Callable[..., Outcome], *arguments: Any) -> Outcome:
    if version != leffort.__version__:
        raise RuntimeError(f"a worker has leffort {leffort.__version__}, not {version}")
    return function(*arguments)


def _gist(error: BaseException) -> str:
    return " ".join(str(error).split()).partition(". ")[0][:200] or type(error).__name__
