import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_sample_image

import leffort
from folders import save
from leffort.cli import main

# A background job ignores Ctrl-C, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("LEFFORT_SHARED", Path(__file__).parents[3] / "shared"))
    if not (folder / "bsds500").is_dir():
        pytest.skip("needs BSDS500 and the golden files; name their folder in LEFFORT_SHARED")
    return folder.resolve()


@pytest.fixture(scope="session")
def large_photo():
    return load_sample_image("china.jpg")


@pytest.fixture(scope="session")
def photo(large_photo):
    image = np.ascontiguousarray(large_photo[::3, ::3])
    image.flags.writeable = False
    return image


@pytest.fixture(scope="session")
def tree(photo):
    return leffort.segment(photo)


@pytest.fixture(scope="session")
def best():
    try:
        return leffort.model_path("best")
    except OSError as error:
        pytest.skip(str(error))


@pytest.fixture
def many(large_photo, tmp_path):
    """A folder of 40 photos."""
    for index in range(40):
        crop = large_photo[index : index + 300, 4 * index : 4 * index + 400]
        save(crop, tmp_path / "in" / f"{index:02}.jpg")
    return tmp_path / "in"


@pytest.fixture
def command(capfd):
    """Runs the command line, and gives its exit status, output and errors."""

    def run(*arguments):
        try:
            status = main([str(one) for one in arguments])
        except SystemExit as stop:
            status = stop.code
        return (status, *capfd.readouterr())

    return run


@pytest.fixture
def script():
    """Runs Python source in a new process, which must succeed and print no errors."""

    def run(source, *arguments, **variables):
        done = subprocess.run(
            [sys.executable, "-c", source, *map(str, arguments)],
            capture_output=True,
            text=True,
            timeout=300,
            env=os.environ | variables,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run
