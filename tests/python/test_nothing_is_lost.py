import hashlib
import json
import os
import shutil
from pathlib import Path

import imagecodecs
import numpy as np
import pytest

import leffort
from folders import ALL, contents, labels_in, save
from leffort._support import stamps


@pytest.fixture(autouse=True)
def small(photo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(photo[:48, :64], Path("in/a.png"))
    save(photo[48:96, :64], Path("in/b.png"))
    return photo[:48, :64]


def segmented(folder):
    return {name.removesuffix(".labels.png") for name in contents(Path(folder)) if "labels" in name}


@pytest.mark.parametrize("name", ["a.labels.png", "a.svg", "a.leffort", "a.geojson"])
@pytest.mark.parametrize("edited", [False, True])
def test_a_users_file_is_named_and_kept_until_they_allow_it(command, name, edited):
    line, theirs = ["segment", "in", "--save", ALL, "-o"], Path("out", name)
    assert command(*line, "out" if edited else "other")[0] == 0
    wanted = contents(Path("out" if edited else "other"))
    theirs.parent.mkdir(exist_ok=True)
    theirs.write_text("mine")
    for options in (["--regions", 3], []):
        status, _, errors = command(*line, "out", *options)
        assert (status, errors.count("\n")) == (1, 1)
        assert str(theirs) in errors
    assert contents(Path("out")) == wanted | {name: b"mine"}
    assert command(*line, "out", "--overwrite") == (0, "", "")
    assert contents(Path("out")) == wanted


def test_an_edited_file_outlives_its_photo(command):
    command("segment", "in", "-o", "out")
    Path("out/a.labels.png").write_text("mine")
    Path("in/a.png").write_text("no longer a photo")
    assert command("segment", "in", "-o", "out", "--overwrite")[0] == 1
    assert Path("out/a.labels.png").read_text() == "mine"
    assert not Path("out/a.overlay.png").exists()


def test_links_and_folders_in_the_way_are_kept(command):
    Path("out/a.svg").mkdir(parents=True)
    Path("art.svg").write_text("mine")
    Path("out/b.svg").symlink_to("../art.svg")
    Path("out/b.geojson").symlink_to("../nowhere")
    status, _, errors = command("segment", "in", "-o", "out", "--save", "svg,geojson")
    assert status == 1
    assert all(name in errors for name in ("a.svg", "b.svg", "b.geojson"))
    assert Path("art.svg").read_text() == "mine"
    assert not Path("nowhere").exists()


@pytest.mark.parametrize("damage", [None, "", "[]", '{"a.labels.png": 3}', '{"a.labels.png": []}'])
def test_without_its_stamp_an_identical_file_is_no_conflict(command, damage):
    line = ["segment", "in", "-o", "out", "--save", ALL]
    command(*line)
    if damage is None:
        shutil.rmtree("out/.leffort-stamps")
    else:
        Path("out/.leffort-stamps/a.stamp").write_text(damage)
    assert command(*line) == (0, "", "")
    assert command(*line, "--regions", 3) == (0, "", "")


def test_a_stamp_of_version_0_1_0_still_vouches_for_its_files(command, small):
    old = save(small, Path("in/old/a.overlay.png"))
    Path("in/old/.leffort-stamps").mkdir()
    entry = ["photo", "recipe", hashlib.sha256(old.read_bytes()).hexdigest()]
    Path("in/old/.leffort-stamps/a.stamp").write_text(json.dumps({old.name: entry}))
    assert command("segment", "in", "-o", "elsewhere") == (0, "", "")
    assert segmented("elsewhere") == {"a", "b"}
    assert command("segment", "in", "-o", "in/old") == (0, "", "")
    assert not np.array_equal(labels_in(old), small)


@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize("writes", range(4))
def test_a_run_that_dies_between_two_writes_leaves_no_conflict(monkeypatch, writes, is_first):
    def run(count):
        kinds = "labels,overlay,coco"
        outcomes = leffort.segment_files("in/a.png", "out", kinds, n_regions=count)
        return [one.error for one in outcomes]

    def dying(*arguments, write=stamps.write_whole, left=iter(range(writes))):  # noqa: B008
        if next(left, None) is None:
            raise KeyboardInterrupt
        write(*arguments)

    if not is_first:
        run(2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(stamps, "write_whole", dying)
        run(3)
    assert run(4) == [None]
    assert labels_in("out/a.labels.png").max() == 4


def test_difficulty_maps_spare_the_users_files_too(command):
    line = ["difficulty", "in", "--json", "--maps", "in/maps"]
    assert command(*line)[0] == 0
    Path("in/maps/a.difficulty.png").write_text("mine")
    status, output, errors = command(*line)
    assert (status, len(json.loads(output))) == (1, 2)
    assert "a.difficulty.png" in errors
    assert Path("in/maps/a.difficulty.png").read_text() == "mine"
    assert command(*line, "--overwrite")[0] == 0


def test_reports_replace_only_earlier_reports():
    stamps.write_reports("out", {"one.txt": "old"}, overwrite=False)
    Path("out/two.txt").write_text("mine")
    with pytest.raises(FileExistsError, match=r"two\.txt"):
        stamps.write_reports("out", {"two.txt": "new", "one.txt": "new"}, overwrite=False)
    assert contents(Path("out")) == {"one.txt": b"new", "two.txt": b"mine"}


@pytest.mark.parametrize("line", [["segment", "-o", "out"], ["difficulty", "--maps", "out"]])
def test_each_bad_entry_is_named_and_stops_nothing(command, small, line):
    deep = bytearray(imagecodecs.png_encode(small.astype(np.uint16) * 257))
    deep[500:600] = bytes(100)
    Path("in/0-deep.png").write_bytes(deep)
    Path("in/0-loop").symlink_to("0-loop")
    Path("in/0-loop.jpg").symlink_to("0-loop.jpg")
    Path("in/0-gone.jpg").symlink_to("nowhere")
    os.mkfifo("in/0-pipe.jpg")
    Path("in/0-empty.tif").touch()
    Path("in/0-phone.HEIC").write_bytes(b"\0\0\0\x18ftypheic" + bytes(64))
    save(small, Path("in/0-raw.NEF"), format="TIFF")
    bad = sorted(path.name for path in Path("in").glob("0-*"))
    Path("in/up").symlink_to("..")
    Path("in/notes.txt").write_text("BMW")
    status, _, errors = command(*line, "in")
    assert status == 1
    assert sorted(Path(one.split(": ")[1]).name for one in errors.splitlines()) == bad
    assert {name.split(".")[0] for name in contents(Path("out"))} == {"a", "b"}


def test_a_picture_is_segmented_or_named_whatever_it_is_called(command, small):
    for name in ("IMG_1", "post.jpg_large", "city.overlay.png", "out/theirs.jpg"):
        save(small, Path("in", name), format="PNG")
    noticed = ["in/.draft.jpg", "in/.private", "in/logo.svg"]
    for name in (".draft.jpg", ".private/x.jpg", "logo.svg", "._a.png", ".git/HEAD"):
        save(small, Path("in", name), format="PNG")
    status, _, errors = command("segment", "in", "-o", "in/out")
    assert (status, [line.split(": ")[1] for line in errors.splitlines()]) == (0, noticed)
    assert segmented("in/out") == {"a", "b", "IMG_1", "post", "city.overlay", "out/theirs"}


def test_earlier_outputs_are_not_photos_wherever_they_lie(command):
    command("segment", "in", "-o", "in/first", "--save", ALL)
    command("difficulty", "in", "--maps", "in/maps")
    shutil.copy("in/first/a.labels.png", "in")
    shutil.rmtree("in/maps/.leffort-stamps")
    assert command("segment", "in", "-o", "in/second") == (0, "", "")
    assert segmented("in/second") == {"a", "b"}
    assert len(list(leffort.segment_many("in"))) == 2


def test_a_wildcard_can_be_run_twice_in_place(command):
    for _ in range(2):
        assert command("segment", *Path("in").glob("*.png"), "-o", "in") == (0, "", "")
    assert segmented("in") == {"a", "b"}


def test_a_file_that_goes_while_its_folder_is_listed_is_no_failure(command, monkeypatch):
    listed = os.listdir
    monkeypatch.setattr(os, "listdir", lambda folder: [*listed(folder), "gone.overlay.png"])
    assert command("segment", "in", "-o", "out") == (0, "", "")
