import itertools
import json
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
import scipy.io

import leffort
from folders import ALL, contents, labels_in, save, wait_for


def test_every_kind_of_output_holds_the_cut(photo, tree, command, tmp_path):
    save(photo, tmp_path / "in" / "a" / "x.png")
    assert command(
        "segment", tmp_path / "in", "-o", tmp_path / "out", "--regions", 12, "--save", ALL
    ) == (0, "", "")
    out, labels = tmp_path / "out" / "a", tree.cut(n_regions=12)
    assert labels_in(out / "x.labels.png").dtype == np.uint16
    assert np.array_equal(labels_in(out / "x.labels.png"), labels)
    assert np.array_equal(labels_in(out / "x.overlay.png"), leffort.overlay(labels, photo))
    assert np.array_equal(scipy.io.loadmat(out / "x.ucm.mat")["ucm2"], tree.ucm())
    assert (out / "x.leffort").read_bytes() == tree.to_bytes()
    assert json.loads((out / "x.geojson").read_text()) == leffort.to_geojson(labels)
    assert np.array_equal(labels_in(out / "x.labels.tif"), labels)
    assert (out / "x.svg").read_text() == leffort.to_svg(labels, photo)


def test_names_never_clash_and_the_output_is_never_read(photo, command, tmp_path):
    for name in ("x.jpg", "x.png", "x.jpg.bmp", "y.png"):
        save(photo, tmp_path / name)
    (tmp_path / "loop").symlink_to(tmp_path)
    for _ in range(2):
        assert command("segment", tmp_path, "-o", tmp_path / "out", "--save", "labels")[0] == 0
    assert contents(tmp_path / "out").keys() == {
        f"{stem}.labels.png" for stem in ("x.jpg", "x.png", "x.jpg.bmp", "y")
    }


def test_no_input_is_overwritten(photo, command, tmp_path):
    inputs = [
        save(photo, tmp_path / name) for name in ("x.png", "x.labels.png", "a/y.png", "b/y.png")
    ]
    before = contents(tmp_path)
    for arguments, cause in [
        (["segment", *inputs[:2], "-o", tmp_path], "among the inputs"),
        (["segment", *inputs[2:], "-o", tmp_path / "out"], "same name"),
        (["segment", tmp_path, "-o", tmp_path], "both an input and"),
        (["view", inputs[0], "-o", inputs[0]], "is an input"),
        (["difficulty", inputs[0], "--csv", inputs[0]], "is an input"),
    ]:
        status, _, errors = command(*arguments)
        assert status == 1
        assert cause in errors
    assert before.items() <= contents(tmp_path).items()


def test_a_bad_file_is_named_and_the_rest_go_on(photo, command, tmp_path):
    save(photo, tmp_path / "in" / "good.png")
    (tmp_path / "in" / "bad\x1b[2J\n.jpg").write_text("no")
    status, _, errors = command("segment", tmp_path / "in", "-o", tmp_path / "out")
    assert (status, errors.count("\n")) == (1, 1)
    assert r"bad\x1b[2J\n.jpg" in errors
    assert contents(tmp_path / "out").keys() == {"good.labels.png", "good.overlay.png"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--regions", 70_000], "65,535"),
        (["--regions", 0], "at least 1"),
        (["--level", 2], "0..1"),
        (["--level", "high"], "invalid float"),
        (["--save", "gif"], "can save"),
        (["--workers", 0], "workers"),
        (["-o", os.devnull + "/out"], "cannot write"),
    ],
)
def test_an_impossible_request_gets_one_line(large_photo, command, tmp_path, options, cause):
    status, _, errors = command(
        "segment", save(large_photo, tmp_path / "x.jpg"), "-o", tmp_path / "out", *options
    )
    assert (bool(status), errors.count("\n")) == (True, 1)
    assert cause in errors
    assert not contents(tmp_path / "out")


def test_a_full_disk_leaves_no_partial_output(large_photo, script, tmp_path):
    source = """
import leffort, resource, sys
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
print(next(leffort.segment_files(*sys.argv[1:])).error)
"""
    assert "free space" in script(source, save(large_photo, tmp_path / "x.jpg"), tmp_path / "out")
    assert not contents(tmp_path / "out")


def test_only_what_is_up_to_date_is_reused(photo, tmp_path):
    def run(count):
        (outcome,) = leffort.segment_files(path, tmp_path / "out", n_regions=count)
        assert np.array_equal(
            labels_in(outcome.outputs[0]), leffort.segment(path).cut(n_regions=count)
        )
        return outcome.reused

    path = save(photo, tmp_path / "x.bmp")
    assert [run(5), run(5), run(6), run(5)] == [False, True, False, False]
    stamp = path.stat()
    os.utime(save(photo[::-1], path), ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert not run(5)
    (tmp_path / "out" / "x.labels.png").unlink()
    assert not run(5)
    path.write_text("no longer a photo")
    assert next(leffort.segment_files(path, tmp_path / "out")).error
    assert not contents(tmp_path / "out")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_finishes_a_stopped_job(many, command, tmp_path, stop):
    job = subprocess.Popen(
        [sys.executable, "-m", "leffort", "segment", many, "-o", tmp_path / "out"],
        stderr=subprocess.PIPE,
    )
    wait_for((tmp_path / "out" / "02.overlay.png").exists)
    job.send_signal(stop)
    assert (job.communicate()[1], job.returncode) == (b"", -stop)
    for out in ("out", "whole"):
        assert command("segment", many, "-o", tmp_path / out)[0] == 0
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


def test_segment_many_is_lazy_ordered_and_survives_a_bad_image(photo):
    endless = (photo[: 20 + index] if index != 2 else "missing.jpg" for index in itertools.count())
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        trees = leffort.segment_many(endless, executor=executor)
        assert [next(trees).shape[0] for _ in range(2)] == [20, 21]
        with pytest.raises(FileNotFoundError):
            next(trees)
        assert next(trees).to_bytes() == leffort.segment(photo[:23]).to_bytes()
