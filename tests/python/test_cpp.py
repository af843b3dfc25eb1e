"""Builds the C++ library as its users do, and compares it with the Python package."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import leffort
from leffort import _core
from leffort.evaluation import evaluate

ROOT = Path(__file__).parents[2]
ARM, WINDOWS = "aarch64-linux-gnu-g++", "x86_64-w64-mingw32-g++-posix"
QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
# Each build of the core is slow, so each one differs in several ways that must not matter.
INSTALLED = {"g++": [], "clang++": ["-DBUILD_SHARED_LIBS=ON", "-DLEFFORT_BASELINE_ONLY=ON"]}
CROSS = [
    f"-DLEFFORT_SOURCE={ROOT}",
    "-DCMAKE_DISABLE_FIND_PACKAGE_onnxruntime=ON",
    "-DCMAKE_DISABLE_FIND_PACKAGE_OpenCV=ON",
]
HAS_DOCTEST = Path("/usr/include/doctest/doctest.h").exists()


def run(*arguments):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(source, folder, compiler, *options):
    if not (shutil.which(compiler) and shutil.which("cmake")):
        pytest.skip(f"needs {compiler} and cmake")
    strict = ["-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    run("cmake", "-S", source, "-B", folder, f"-DCMAKE_CXX_COMPILER={compiler}", *strict, *options)
    run("cmake", "--build", folder, "--parallel", os.cpu_count())
    return folder


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    @cache
    def built(compiler):
        # Clang builds the C++ tests in .ci/sanitize.
        without_tests = [] if compiler == "g++" else ["-DLEFFORT_DOCTEST=OFF"]
        options = ["-DLEFFORT_TESTS=ON", *without_tests, *INSTALLED[compiler]]
        return build(ROOT, tmp_path_factory.mktemp("library"), compiler, *options)

    return built


@pytest.fixture(scope="module", params=INSTALLED)
def examples(request, library, tmp_path_factory):
    """Against a library that was installed and then moved."""
    compiler, folder = request.param, tmp_path_factory.mktemp("examples")
    run("cmake", "--install", library(compiler), "--prefix", folder / "first")
    option = f"-DCMAKE_PREFIX_PATH={(folder / 'first').rename(folder / 'moved')}"
    return build(ROOT / "cpp" / "examples", folder / "build", compiler, option)


@pytest.fixture(scope="module")
def on_arm(tmp_path_factory):
    """The examples with the library as their subdirectory, and its tests."""
    if not shutil.which(QEMU[0]):
        pytest.skip("needs qemu-user")
    system = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"]
    options = [*CROSS, *system, "-DCMAKE_BUILD_TYPE=Release", "-DLEFFORT_TESTS=ON"]
    return build(ROOT / "cpp" / "examples", tmp_path_factory.mktemp("arm"), ARM, *options)


@pytest.fixture
def ppm(large_photo, tmp_path):
    Image.fromarray(large_photo).save(tmp_path / "photo.ppm")
    return tmp_path / "photo.ppm"


def program(examples, name, needs):
    if not (examples / name).exists():
        pytest.skip(f"needs {needs}")
    return examples / name


@pytest.mark.skipif(not HAS_DOCTEST, reason="needs doctest")
def test_the_cpp_tests_pass_and_vector_code_changes_nothing(library):
    assert "SUCCESS" in run(library("g++") / "tests" / "cpp" / "leffort_tests")
    vector, baseline = (
        run(library(one) / "tests" / "cpp" / "leffort_fingerprint") for one in INSTALLED
    )
    assert vector == baseline != ""


def assert_no_flag_leaks(examples):
    commands = (examples / "compile_commands.json").read_text().splitlines()
    (command,) = (line for line in commands if '"command"' in line and "with_core.cpp" in line)
    assert " -f" not in command
    assert " -D" not in command


def test_no_compiler_flag_leaks(examples):
    assert_no_flag_leaks(examples)


def assert_pythons_bytes(command, photo, ppm):
    boundaries = (255 * leffort.difficulty_map(photo)).astype(np.uint8) ^ photo[..., 0] // 8
    Image.fromarray(boundaries).save(ppm.with_suffix(".pgm"))
    run(*command, ppm, ppm.with_suffix(".leffort"), ppm.with_suffix(".pgm"))
    wanted = leffort.segment(photo, boundaries=boundaries).to_bytes()
    assert ppm.with_suffix(".leffort").read_bytes() == wanted


def test_one_boundary_map_gives_one_hierarchy(examples, large_photo, ppm):
    assert_pythons_bytes([examples / "with_core"], large_photo, ppm)


def test_arm_writes_the_same_bytes(on_arm, library, large_photo, ppm):
    assert_pythons_bytes([*QEMU, on_arm / "with_core"], large_photo, ppm)
    fingerprint = Path("tests", "cpp", "leffort_fingerprint")
    assert run(*QEMU, on_arm / "leffort" / fingerprint) == run(library("g++") / fingerprint)


@pytest.mark.skipif(not HAS_DOCTEST, reason="needs doctest")
def test_the_cpp_tests_pass_on_arm(on_arm):
    assert "SUCCESS" in run(*QEMU, on_arm / "leffort" / "tests" / "cpp" / "leffort_tests")


def test_it_builds_for_windows_as_a_subdirectory(tmp_path):
    build(ROOT / "cpp" / "examples", tmp_path, WINDOWS, *CROSS, "-DCMAKE_SYSTEM_NAME=Windows")
    assert (tmp_path / "with_core.exe").read_bytes().startswith(b"MZ")
    assert_no_flag_leaks(tmp_path)


def test_cpp_opens_pythons_files(examples, tree, tmp_path):
    tree.save(tmp_path / "x.leffort")
    rows = run(examples / "describe", tmp_path / "x.leffort").splitlines()[1:]
    assert [int(row.split()[1]) for row in rows] == np.bincount(tree.cut().ravel())[1:].tolist()


@pytest.mark.parametrize("preset", ["draft", "fast", "best"])
def test_the_networks_agree_with_pythons(examples, large_photo, ppm, tmp_path, preset, request):
    model = [request.getfixturevalue("best")] if preset == "best" else [preset]
    run(
        program(examples, "with_network", "ONNX Runtime's C++ package"),
        ppm,
        tmp_path / "x.leffort",
        *model,
    )
    ours, theirs = leffort.load(tmp_path / "x.leffort"), leffort.segment(large_photo, preset)
    # The runtimes' versions may differ, and then round the bytes of best's encoder differently.
    least = 0.95 if preset == "best" else 0.99
    assert evaluate([ours.cut()], [theirs.cut()]).summary["cover_ods"] > least


def test_a_wrapped_opencv_image_gives_the_labels_of_the_rgb_photo(
    examples, large_photo, ppm, tmp_path
):
    run(program(examples, "with_opencv", "OpenCV's C++ package"), ppm, tmp_path / "labels.png")
    expected = _core.segment(
        large_photo, None, None, None, _core.Preset.fast, 1, None
    ).cut_to_count(20)
    assert np.array_equal(Image.open(tmp_path / "labels.png"), expected)
