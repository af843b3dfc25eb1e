"""Runs a model file's network on ONNX Runtime."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._models.presets import PRESETS, model_path
from leffort._support.files import PathLike

# From RGB bytes to the boundary, support and embedding grids.
Detector = Callable[[NDArray[np.uint8]], Sequence[NDArray[np.float32]]]

_SLOW_FILE_BYTES = 16 << 20
_OUTPUTS = ["boundary", "support", "embedding"]


class Session:
    """A loaded ONNX file, as a `Detector` of the boundary and the support."""

    def __init__(self, path: Path, threads: int) -> None:
        self._path, self._threads = path, threads
        self._is_slow = path.stat().st_size > _SLOW_FILE_BYTES
        self._session = _open_session(path, threads)
        self._outputs = _OUTPUTS[:2]

    def __call__(self, tile: NDArray[np.uint8]) -> Sequence[NDArray[np.float32]]:
        try:
            if self._is_slow:
                return self._run_interruptibly(tile)
            return self._opened().run(self._outputs, {"image": tile})
        except Exception as error:
            # The runtime has no exception of its own for this.
            if any(sign in str(error) for sign in ("bad_alloc", "Failed to allocate")):
                # The session keeps all that it has taken, and the traceback keeps the session.
                self._session = None
                raise MemoryError("the network ran out of memory") from error.with_traceback(None)
            raise

    def end_threads(self) -> None:
        """They start again on the next call."""
        if self._threads > 1:
            self._session = None

    def _opened(self) -> Any:
        with _loading:
            if self._session is None:
                self._session = _open_session(self._path, self._threads)
            return self._session

    def _run_interruptibly(self, tile: NDArray[np.uint8]) -> Sequence[NDArray[np.float32]]:
        """A run can take seconds, and Python handles Ctrl-C only while its own thread waits."""
        from concurrent.futures import ThreadPoolExecutor

        import onnxruntime

        options = onnxruntime.RunOptions()
        options.log_severity_level = 4
        with ThreadPoolExecutor(1) as helper:
            try:
                run = self._opened().run
                return helper.submit(run, self._outputs, {"image": tile}, options).result()
            finally:
                options.terminate = True


class Network(Session):
    """A loaded model file: a `Detector`, and the `model` that was fitted with it."""

    def __init__(self, path: Path, threads: int) -> None:
        super().__init__(path, threads)
        try:
            self.model = _core.Model(self._session.get_modelmeta().custom_metadata_map)
        except ValueError as error:
            self._session = None
            raise ValueError(f"{path}: {error}") from None
        self._outputs = _OUTPUTS[: 3 if self.model.has_embedding else 1]


_loading = threading.RLock()
_alive: WeakSet[Session] = WeakSet()
_latest: dict[tuple[PathLike, int], tuple[object, Network]] = {}


def detector_for(preset: PathLike, threads: int) -> Network:
    """Each file is loaded once. A user's own is loaded again if it has changed."""
    key = ("fast" if preset == "paper" else preset, threads)
    state = None if preset in PRESETS else _state(model_path(preset))
    if key not in _latest or _latest[key][0] != state:
        path = model_path(preset)
        with _loading:
            if key not in _latest or _latest[key][0] != state:
                _latest[key] = state, Network(path, threads)
                _alive.add(_latest[key][1])
    return _latest[key][1]


@cache
def bare_detector(path: Path, threads: int) -> Session:
    """Of a packaged network that merges nothing, and so has no model."""
    with _loading:
        _alive.add(session := Session(path, threads))
    return session


def _state(path: Path) -> object:
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def _open_session(path: Path, threads: int) -> Any:
    import onnxruntime
    from onnxruntime.capi import onnxruntime_pybind11_state as errors

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    for key, value in _core.session_settings(int(onnxruntime.__version__.split(".")[1])).items():
        options.add_session_config_entry(key, value)
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except (
        errors.Fail,
        errors.InvalidArgument,
        errors.InvalidGraph,
        errors.InvalidProtobuf,
    ) as error:
        cause = str(error).splitlines()[0].rpartition(" : ")[2]
        raise ValueError(f"{path} cannot be loaded as an ONNX model: {cause}") from None


def _before_fork() -> None:
    """A child has none of its parent's threads, so using or freeing their sessions would hang."""
    _loading.acquire()
    for network in _alive:
        network.end_threads()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_loading.release, after_in_child=_loading.release
    )
