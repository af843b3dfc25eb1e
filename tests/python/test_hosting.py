"""The library inside other people's programs."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import leffort

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc or forks")
NOISE = """
import numpy as np, leffort
def noise(side): return np.random.default_rng(0).integers(0, 256, (side, side, 3), np.uint8)
def memory(field): return int(open('/proc/self/statm').read().split()[field]) * 4096
"""


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_threads_never_change_a_result(large_photo, preset):
    def run(threads):
        return leffort.segment(large_photo, preset, threads).to_bytes()

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(run, [1, 2, 3, 1, 2, 3])) == {run(1)}


@on_linux
@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("threads", [1, 2])
def test_children_agree_with_a_parent_that_has_segmented(script, method, threads):
    source = f"""{NOISE}
import multiprocessing, warnings
warnings.simplefilter('ignore', DeprecationWarning)
arguments = noise(200), 'fast', {threads}
own = leffort.segment(*arguments).to_bytes()
with multiprocessing.get_context('{method}').Pool(2) as pool:
    print([tree.to_bytes() == own for tree in pool.starmap(leffort.segment, [arguments] * 3)])
"""
    assert script(source) == "[True, True, True]\n"


@pytest.mark.parametrize(
    "arguments", ["noise(6000), 'fast'", "noise(7000), 'paper', boundaries=noise(7000)[..., 0]"]
)
def test_ctrl_c_abandons_a_long_call(script, arguments):
    source = f"""{NOISE}
import signal, sys, threading
from leffort import _segment
def interrupt():
    # Waits until the main thread is inside the core, which also shows that the GIL is free.
    main = threading.main_thread().ident
    while sys._current_frames()[main].f_code is not _segment.segment.__code__: pass
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
finished = []
_segment.Hierarchy = finished.append
threading.Thread(target=interrupt).start()
try: leffort.segment({arguments}, working_megapixels=float('inf'))
except KeyboardInterrupt: print('interrupted', finished)
"""
    assert script(source) == "interrupted []\n"


@on_linux
@pytest.mark.parametrize("spare", [20, 300])
def test_running_out_of_memory_raises_and_the_next_call_works(script, spare):
    source = f"""{NOISE}
import resource
large, before = noise(2000), leffort.segment(noise(50), threads=1).to_bytes()
resource.setrlimit(resource.RLIMIT_AS, (memory(0) + ({spare} << 20), -1))
try: leffort.segment(large, 'paper', 1, working_megapixels=4)
except MemoryError: print(leffort.segment(noise(50), threads=1).to_bytes() == before)
"""
    assert script(source) == "True\n"


@on_linux
def test_the_default_thread_count_follows_affinity(script):
    source = f"""{NOISE}
import os
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
print(leffort._core.thread_count(0))
"""
    assert script(source) == "1\n"


@on_linux
def test_ten_thousand_calls_leave_memory_flat(script):
    source = f"""{NOISE}
image = noise(24)
def call(count):
    for _ in range(count): leffort.segment(image, threads=1).cut()
    return memory(1)
print(-call(500) + call(10_000))
"""
    assert int(script(source)) < 1 << 20


def test_importing_loads_no_heavy_library(script):
    loaded = script("import sys, leffort.cli; leffort.segment; print(*sys.modules)").split()
    assert not {"cv2", "onnxruntime", "scipy", "sklearn", "PIL", "matplotlib"} & set(loaded)


def test_every_public_name_is_listed_and_loads():
    assert all(
        name in dir(leffort) and callable(getattr(leffort, name)) for name in leffort.__all__
    )


def test_inputs_are_left_as_they_were(photo):
    image = photo // 10
    leffort.overlay(leffort.segment(image).cut(), image)
    assert np.array_equal(image, photo // 10)
