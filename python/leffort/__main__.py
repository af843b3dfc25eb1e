"""The command line as a process of its own: `leffort`, or `python -m leffort`."""

import gc
import os


def run() -> int:
    # No command multiplies large matrices, and OpenBLAS's threads would spin beside ours.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from leffort.cli import main

    try:
        return main()
    finally:
        gc.freeze()  # Spares the interpreter from searching every object for cycles as it exits.


if __name__ == "__main__":
    raise SystemExit(run())
