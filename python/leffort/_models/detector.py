"""Runs the boundary networks on ONNX Runtime."""

from __future__ import annotations

import ctypes
import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import NumpyVersion
from numpy.typing import NDArray

DATA = Path(__file__).parents[1] / "data"

# From RGB bytes to the boundary, support and embedding grids.
Detector = Callable[[NDArray[np.uint8]], Sequence[NDArray[np.float32]]]

_sessions: dict[tuple[str, int], Any] = {}
_loading = threading.Lock()


def model_path(preset: str = "fast", *, backbone: str | os.PathLike[str] | None = None) -> Path:
    """Return the ONNX file that a preset runs, which C++ programs can load too.

    For "best" it is built once and cached, from the `model.safetensors` in the `backbone` folder,
    or in the folder that `LEFFORT_BACKBONE` names, or else from Hugging Face.
    """
    if preset in ("fast", "paper"):
        return DATA / "fast.onnx"
    if preset != "best":
        raise ValueError(f"preset must be 'fast', 'best' or 'paper', not {preset!r}")
    from leffort._models.foundation import filled_model

    return filled_model(DATA / "best.onnx", backbone)


def open_session(model: Path, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # A brief spin between layers beats sleeping, but a long one starves busy machines.
    can_limit_spin = NumpyVersion(onnxruntime.__version__) >= "1.26.0"
    options.add_session_config_entry("session.intra_op.allow_spinning", str(int(can_limit_spin)))
    options.add_session_config_entry("session.intra_op.spin_duration_us", "150")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def detector_for(preset: str, threads: int) -> Detector:
    """The network loads on first use, so that a refused argument never waits for it."""
    key = ("best" if preset == "best" else "fast", threads)

    def detect(tile: NDArray[np.uint8]) -> Sequence[NDArray[np.float32]]:
        try:
            if key not in _sessions:
                with _loading:
                    if key not in _sessions:
                        _sessions[key] = open_session(model_path(preset), threads)
            if preset == "best":
                return _run_interruptibly(_sessions[key], tile)
            return _sessions[key].run(None, {"image": tile})
        except Exception as error:
            if any(sign in str(error) for sign in ("bad_alloc", "Failed to allocate")):
                raise MemoryError("the network ran out of memory") from error
            raise

    return detect


def _run_interruptibly(session: Any, tile: NDArray[np.uint8]) -> Sequence[NDArray[np.float32]]:
    """A run can take seconds, and Python handles Ctrl-C only while its own thread waits."""
    from concurrent.futures import ThreadPoolExecutor

    import onnxruntime

    options = onnxruntime.RunOptions()
    options.log_severity_level = 4
    with ThreadPoolExecutor(1) as helper:
        try:
            return helper.submit(session.run, None, {"image": tile}, options).result()
        finally:
            options.terminate = True


def _forget_sessions() -> None:
    """A child has none of its parent's threads: using or freeing their sessions would hang."""
    global _loading
    _loading = threading.Lock()
    for key in [key for key in _sessions if key[1] > 1]:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(_sessions.pop(key)))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_sessions)
