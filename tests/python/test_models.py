"""Model files, their download, and the runtime's manners."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import onnx
import pytest
from safetensors.numpy import save

import leffort
from leffort import _core
from leffort._models import foundation
from leffort._models.detector import detector_for


def edited(path, **changes):
    model = onnx.load(leffort.model_path())
    entries = {one.key: one.value for one in model.metadata_props}
    entries |= {f"leffort.{key}": value for key, value in changes.items()}
    onnx.helper.set_model_props(model, {k: v for k, v in entries.items() if v is not None})
    onnx.save(model, path)
    return path


def test_a_preset_is_only_a_name_for_its_file(photo, tmp_path):
    copy = edited(tmp_path / "copy.onnx")
    assert leffort.segment(photo, copy).to_bytes() == leffort.segment(photo).to_bytes()


def test_a_file_brings_its_own_levels_and_is_read_again_once_changed(photo, tmp_path):
    for level in ("0.25", "0.125"):
        path = edited(tmp_path / "own.onnx", **{"gated.default_level": level})
        assert leffort.segment(photo, str(path)).default_level == float(level)


def test_the_file_chooses_the_grain(large_photo, tmp_path):
    photo = large_photo[:320, :480]
    atoms = {
        grain: leffort.segment(photo, edited(tmp_path / f"{grain}.onnx", grain=grain)).n_atoms
        for grain in (None, "fine", "coarse")
    }
    assert 2 * atoms["coarse"] < min(atoms["fine"], atoms[None])


def test_a_network_may_give_boundaries_alone(photo, tmp_path):
    tree = leffort.segment(photo, edited(tmp_path / "plain.onnx", strides="1"))
    assert tree.to_bytes() != leffort.segment(photo).to_bytes()
    assert tree.cut(n_regions=5).max() == 5


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("format", None, "no leffort metadata"),
        ("format", "2", "newer"),
        ("strides", "1 4 8", "strides"),
        ("grain", "rough", "grain"),
        ("tile.overlap", "1280", "tile.overlap"),
        ("tile.longest", "1000", "multiples of 32"),
        ("gated.feature.length", None, "feature.length"),
        ("gated.feature.luck", "1", "feature.luck"),
        ("gated.term.contrast", "1 2 3", "term.contrast"),
        ("gated.end_share", "nan", "end_share"),
        ("gated.end_share", "0.1 0.1", "end_share"),
        ("gated.knots", " ".join(["1"] * 25), "must rise"),
        ("paper.flank_discount", "1.5", "flank_discount"),
    ],
)
def test_an_unsound_entry_is_refused_by_name(photo, tmp_path, key, value, cause):
    with pytest.raises(ValueError, match=f"bad.onnx.*{cause}"):
        leffort.segment(photo, edited(tmp_path / "bad.onnx", **{key: value}))


@pytest.mark.parametrize("content", [b"", b"not a network"])
def test_a_file_that_is_no_network_is_refused(photo, tmp_path, content):
    (tmp_path / "x.onnx").write_bytes(content)
    with pytest.raises(ValueError, match="cannot be loaded as an ONNX model"):
        leffort.segment(photo, tmp_path / "x.onnx")


def with_detector(image, detector, preset=_core.Preset.fast):
    return _core.segment(image, detector, None, None, preset, 1, None).to_bytes()


def test_a_foreign_detectors_embedding_does_not_bring_our_weights(photo):
    network = detector_for("fast", 1)
    assert with_detector(photo, network) == with_detector(photo, lambda tile: network(tile)[:1])


def test_a_detectors_rounding_error_counts_as_the_nearest_valid_value():
    image = np.zeros((40, 40, 3), np.uint8)

    def flat(value):
        maps = [np.full((40, 40), value, np.float32)]
        return with_detector(image, lambda _: maps, _core.Preset.paper)

    assert flat(-9e-5) == flat(0)
    assert flat(1 + 9e-5) == flat(1)
    with pytest.raises(ValueError, match=r"0\.\.1"):
        flat(-0.01)


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_segmenting_leaves_no_trace_and_a_child_can_exit(script, tmp_path, monkeypatch):
    monkeypatch.delenv(_core.TELEMETRY_SWITCH)
    source = """
import os, signal, sys, numpy, leffort
leffort.segment(numpy.zeros((64, 64)), threads=2)
if not os.fork():
    signal.alarm(20)
    sys.exit(0)
print(os.wait()[1])
"""
    home = tmp_path / "home"
    home.mkdir()
    assert script(source, HOME=str(home), XDG_CACHE_HOME=str(home)) == "0\n"
    assert not list(home.iterdir())


def test_the_users_own_choice_of_telemetry_stands(script):
    source = "import os, leffort; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    assert script(source, ORT_DISABLE_TELEMETRY="true") == "true\n"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves a backbone of one tensor, and notes each request's headers."""
    from huggingface_hub import constants

    weights, requests = save({"w": np.float32([1, 2])}), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(dict(self.headers))
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(weights)

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.status, server.requests, server.graph = 200, requests, tmp_path / "graph.onnx"
    hollow = onnx.TensorProto(name="w", doc_string="w", dims=[2], data_type=1)
    graph = onnx.helper.make_graph([], "", [], [], [hollow])
    onnx.save(onnx.helper.make_model(graph), server.graph)
    address = f"http://127.0.0.1:{server.server_port}/"
    monkeypatch.setattr("huggingface_hub.hf_hub_url", lambda _, name, **__: address + name)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(foundation, "SHA256", hashlib.sha256(weights).hexdigest())
    for name, value in {"LEFFORT_CACHE": tmp_path, "HF_TOKEN": "secret", "no_proxy": "*"}.items():
        monkeypatch.setenv(name, os.fspath(value))
    monkeypatch.delenv("LEFFORT_BACKBONE", raising=False)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.shutdown()
    server.server_close()


def test_the_download_is_one_bare_request_and_a_damaged_model_is_rebuilt_without_it(hub):
    model = foundation.filled_model(hub.graph)
    sound = model.read_bytes()
    model.write_bytes(sound[:-1] + b"?")
    assert foundation.filled_model(hub.graph).read_bytes() == sound
    (headers,) = hub.requests
    assert set(headers) == {"Host", "User-Agent", "Accept-Encoding", "Connection"}
    assert headers["User-Agent"] == "leffort"


def test_a_failed_download_is_not_retried_and_says_what_to_do(hub):
    hub.status = 503
    with pytest.raises(OSError, match=r"model\.safetensors.*LEFFORT_BACKBONE"):
        foundation.filled_model(hub.graph)
    assert len(hub.requests) == 1


def test_best_refuses_a_backbone_that_fails_its_checksum(tmp_path, monkeypatch):
    monkeypatch.setenv("LEFFORT_CACHE", str(tmp_path))
    (tmp_path / "model.safetensors").write_bytes(b"something else")
    with pytest.raises(OSError, match="checksum"):
        leffort.model_path("best", backbone=tmp_path)


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-user"
)
def test_a_processor_with_only_avx2_gets_the_same_maps_from_bytes(photo, tmp_path):
    image = np.ascontiguousarray(photo[:96, :128] // 128 * 255)  # Extremes make the largest sums.
    np.save(tmp_path / "image.npy", image)
    script = (
        "import sys, numpy; from leffort._models.detector import detector_for;"
        "numpy.save(sys.argv[1], detector_for('draft', 1)(numpy.load(sys.argv[1]))[0])"
    )
    emulated = ["qemu-x86_64", "-cpu", "Haswell", sys.executable, "-c", script]
    subprocess.run([*emulated, tmp_path / "image.npy"], check=True, capture_output=True)
    here = detector_for("draft", 1)(image)[0]
    assert np.load(tmp_path / "image.npy") == pytest.approx(here, abs=1e-5)
