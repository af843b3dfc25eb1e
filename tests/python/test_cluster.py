import json
import socket
import subprocess
import sys

import pytest

from folders import ALL, contents, wait_for

pytest.importorskip("distributed")


class Cluster:
    def __init__(self, folder):
        self.folder, self.card, self.started = folder, folder / "scheduler.json", []
        self.scheduler = self.dask("scheduler", "--port", "0")
        wait_for(lambda: self.card.exists() and self.card.read_text().endswith("}"))
        self.address = json.loads(self.card.read_text())["address"]

    def start(self, *words, **options):
        self.started.append(subprocess.Popen([sys.executable, "-m", *words], text=True, **options))
        return self.started[-1]

    def dask(self, *words):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        card = ["--scheduler-file", self.card]
        return self.start("dask", *words, *local, *card, stderr=subprocess.DEVNULL)

    def worker(self, *words):
        return self.dask(
            "worker", "--nthreads", "1", "--no-nanny", "--local-directory", self.folder, *words
        )

    def job(self, *words):
        return self.start(
            "leffort", "segment", *words, "--scheduler", self.address, stderr=subprocess.PIPE
        )


@pytest.fixture
def cluster(tmp_path):
    running = Cluster(tmp_path)
    yield running
    for process in running.started:
        process.kill()
        process.communicate()


def test_a_job_waits_for_workers_and_gives_the_local_outputs_though_one_dies(
    cluster, many, command, tmp_path
):
    job = cluster.job(many, "--save", ALL, "-o", tmp_path / "far")
    assert "waiting for workers" in job.stderr.readline()
    first, _ = cluster.worker(), cluster.worker()
    wait_for((tmp_path / "far" / "05.leffort").exists)
    first.kill()
    errors = job.communicate(timeout=120)[1]
    assert job.returncode == 0, errors
    assert command("segment", many, "--save", ALL, "-o", tmp_path / "near")[0] == 0
    for part in (tmp_path / "far").glob("*.part"):  # Of the killed worker; the next run removes it.
        part.unlink()
    assert contents(tmp_path / "far") == contents(tmp_path / "near")


def test_a_lost_scheduler_gets_one_line(cluster, many, tmp_path):
    job = cluster.job(many, "-o", tmp_path / "out")
    job.stderr.readline()
    cluster.scheduler.kill()
    errors = job.communicate(timeout=60)[1]
    assert (job.returncode, errors.count("\n")) == (1, 1)
    assert "lost the scheduler" in errors


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ("import leffort; leffort.__version__ = '0.0.1'", "a worker has leffort 0.0.1"),
        ("import sys; sys.modules['leffort'] = None", "a worker lacks leffort"),
    ],
)
def test_a_mismatched_worker_gets_one_line(cluster, many, tmp_path, setup, cause):
    cluster.worker("--preload", setup)
    job = cluster.job(many, "-o", tmp_path / "out")
    errors = [one for one in job.communicate(timeout=60)[1].splitlines() if "waiting" not in one]
    assert (job.returncode, len(errors)) == (1, 1)
    assert cause in errors[0]
    assert not contents(tmp_path / "out")


def test_an_address_where_no_scheduler_answers_gets_one_line(many, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        line = ["segment", many, "-o", tmp_path / "out", "--scheduler", address]
        done = subprocess.run(
            [sys.executable, "-m", "leffort", *line], capture_output=True, text=True, timeout=60
        )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert address in done.stderr
