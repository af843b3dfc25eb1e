"""python/training, which is not installed and needs PyTorch."""

import sys
from importlib import util
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import leffort
from leffort import _core
from leffort._models.detector import detector_for
from leffort._models.presets import DATA

torch, onnx = pytest.importorskip("torch"), pytest.importorskip("onnx")
if not hasattr(_core, "Scene"):
    pytest.skip("needs a build with LEFFORT_TRAINING", allow_module_level=True)
# Its parent on the path would hide the installed leffort.
spec = util.spec_from_file_location(
    "training", Path(__file__).parents[2] / "python/training/__init__.py"
)
sys.modules["training"] = util.module_from_spec(spec)

from training import __main__ as command_line  # noqa: E402
from training import matte  # noqa: E402
from training.data import crops, shelf  # noqa: E402
from training.data.drawings import drawing  # noqa: E402
from training.data.pool import mosaics, prepared  # noqa: E402
from training.data.samples import OBJECT, Sample, borders  # noqa: E402
from training.data.sources import Source  # noqa: E402
from training.data.stand_ins import StandIns  # noqa: E402
from training.data.teaching import taught  # noqa: E402
from training.fitting import costs  # noqa: E402
from training.metadata import as_model, layout  # noqa: E402
from training.networks import files, optimise  # noqa: E402
from training.networks.losses import losses  # noqa: E402
from training.selection import fit as selection  # noqa: E402
from training.selection import objects  # noqa: E402
from training.selection.episodes import padded  # noqa: E402
from training.tables import flat_weights, load_flat  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:torch.tensor results")
torch.set_num_threads(1)  # On a busy machine, threads wait for each other at every small step.


@pytest.fixture
def folders(tmp_path):
    rng = np.random.default_rng(1)
    for folder in ("photos", "truth"):
        (tmp_path / folder).mkdir()
    for index in range(4):
        image, labels = drawing(96, rng)
        Image.fromarray(image).save(tmp_path / f"photos/{index}.png")
        Image.fromarray(labels.astype(np.uint16)).save(tmp_path / f"truth/{index}.png")
    return tmp_path / "photos", tmp_path / "truth"


@pytest.mark.parametrize("without", [[], ["embedding_gap", "end_share"]])
def test_the_cores_cost_is_the_trained_one(photo, without):
    torch.manual_seed(0)
    cost, network = costs.GatedCost(without), detector_for("fast", 1)
    scene = _core.Scene(photo, network, None, network.model)
    cost.standardise(torch.from_numpy(scene.record(network.model)[2]))
    torch.nn.init.normal_(cost.output.weight, std=0.3)
    _, _, evidence, priced = scene.record(as_model({**layout("trial"), **cost.entries()}))
    assert priced == pytest.approx(cost(torch.from_numpy(evidence)).detach().numpy(), rel=1e-3)


@pytest.mark.parametrize("preset", ["draft", "fast"])
@pytest.mark.parametrize("shape", [(1, 1), (15, 17), (33, 50), (64, 47)])
def test_a_model_file_runs_the_network_that_it_restores(photo, shape, preset):
    image = np.ascontiguousarray(photo[: shape[0], : shape[1]])
    boundary, support, embedding = detector_for(preset, 1)(image)
    assert [one.shape[:2] for one in (boundary, support, embedding)] == [
        tuple(-(-side // stride) for side in shape) for stride in (1, 2, 8)
    ]
    rows, columns = (max(32, (side + 30) // 32 * 32) for side in shape)
    padded = np.pad(image, [(0, 32), (0, 32), (0, 0)], "edge")[:rows, :columns]
    rgb = torch.from_numpy(padded).permute(2, 0, 1)[None].float()
    expected = files.restore(leffort.model_path(preset))(rgb)[0].sigmoid().detach().numpy()[0, 0]
    # A value that lies halfway between two bytes may round either way.
    errors = np.abs(boundary[:rows, :columns] - expected[: shape[0], : shape[1]])
    assert errors.mean() < 0.005
    assert errors.max() < 0.07


def test_no_weight_can_overflow_the_sums_of_avx2():
    tensors = onnx.load(leffort.model_path("draft")).graph.initializer
    weights = [onnx.numpy_helper.to_array(one) for one in tensors if one.name.endswith("weight")]
    assert {one.dtype for one in weights} == {np.dtype(np.int8)}
    assert 2 * 255 * max(int(np.abs(one.astype(int)).max()) for one in weights) < 2**15


def test_the_best_presets_file_runs_the_network_that_it_restores(photo, best):
    image = np.ascontiguousarray(photo[:128, :192])
    network = files.restore(DATA / "best.onnx")
    expected = network(torch.from_numpy(image).permute(2, 0, 1)[None].float())[0].sigmoid()
    errors = np.abs(detector_for(best, 1)(image)[0] - expected.detach().numpy()[0, 0])
    assert errors.mean() < 0.02  # The file's encoder works in bytes.


def test_a_few_steps_give_a_model_file_and_a_second_run_repeats_none(
    folders, photo, tmp_path, monkeypatch
):
    monkeypatch.setattr(costs, "STEPS", 5)
    out = tmp_path / "own.onnx"
    words = [out, "--photos", folders[0], "--photos", *folders, "x2", "--held-out", folders[0]]
    words += ["--teacher", "fast", "--steps", 2, "--batch", 2, "--runs", tmp_path / "runs"]
    command_line.main([str(word) for word in words])
    assert leffort.segment(photo, out).cut(n_regions=7).max() == 7
    assert files.fingerprint(out) != files.fingerprint(leffort.model_path())

    first = out.read_bytes()
    monkeypatch.delattr(optimise, "losses")
    command_line.main([str(word) for word in words])
    assert out.read_bytes() == first


def test_the_cache_follows_a_photos_content_and_not_its_name(folders, tmp_path):
    photos = folders[0]
    before = prepared([Source(photos)], tmp_path / "cache")
    (photos / "3.png").rename(photos / "4.png")
    Image.open(photos / "1.png").rotate(90).save(photos / "0.png")
    after = prepared([Source(photos)], tmp_path / "cache")
    assert after[1:] == before[1:]
    assert after[0] not in before


@pytest.mark.parametrize("memory", [1e9, 1.3e5])
def test_a_crops_targets_lie_on_its_pixels(tmp_path, monkeypatch, memory):
    monkeypatch.setattr(shelf, "_CPU_BYTES", memory)
    monkeypatch.setattr(shelf, "_DEGRADED", 0)
    for folder in ("photos", "truth"):
        (tmp_path / folder).mkdir()
    for index, shape in enumerate([(96, 128), (160, 64), (64, 96)]):
        inside = np.hypot(*np.ogrid[-30 : shape[0] - 30, -35 : shape[1] - 35]) < 20 + index
        Image.fromarray(inside * np.uint8(200)).save(tmp_path / f"photos/{index}.png")
        Image.fromarray(inside.astype(np.uint16)).save(tmp_path / f"truth/{index}.png")
    held = shelf.Shelf(prepared([Source(tmp_path / "photos", tmp_path / "truth")], tmp_path))
    held.stock(0)
    torch.manual_seed(0)
    batch = crops.crop(held.pixels, held.nearby, held.cells, crops.choose(held, 12, 96, 50), 96)
    gray = batch.rgb.mean(1)
    is_bright = gray > gray.amax((1, 2), keepdim=True) / 2
    edges = borders(is_bright.permute(1, 2, 0).numpy()).transpose(2, 0, 1) > 0
    assert batch.boundary.numpy()[edges].mean() > 0.7
    assert batch.boundary.numpy()[~edges].mean() < 0.02
    at_spots = is_bright[:, batch.spots[:, 1] * 8 + 4, batch.spots[:, 0] * 8 + 4]
    assert (at_spots == batch.cells[..., 0]).float().mean() > 0.93


def test_a_mask_teaches_nothing_about_people_or_the_far_background(folders, tmp_path):
    mask = np.zeros((96, 96), np.uint8)
    mask[30:60, 30:60] = 255
    Image.fromarray(mask).save(folders[1] / "0.png")
    held = shelf.Shelf(prepared([Source(*folders)], tmp_path)[:1])
    held.stock(0)
    torch.manual_seed(0)
    batch = crops.crop(held.pixels, held.nearby, held.cells, crops.choose(held, 2, 96, 99), 96)
    outputs = [torch.randn(2, *shape) for shape in [(1, 96, 96), (2, 48, 48), (16, 12, 12)]]
    parts = losses([one.requires_grad_() for one in outputs], batch)
    assert [bool(part > 0) for part in parts] == [False, False, True, False, True]
    parts.sum().backward()
    assert 0.1 < (outputs[1].grad[:, 1] != 0).float().mean() < 0.5


@pytest.fixture
def square(tmp_path):
    """A source of one photo, with a bright square that is its mask too."""
    for folder in ("squares", "masks"):
        (tmp_path / folder).mkdir()
        Image.fromarray(np.pad(np.full((48, 48), 255, np.uint8), 24)).save(
            tmp_path / folder / "0.png"
        )
    return Source(tmp_path / "squares", tmp_path / "masks")


def test_a_mosaic_keeps_each_tiles_object_apart_and_on_its_pixels(square, tmp_path):
    for entry in mosaics(prepared([square], tmp_path), 3, tmp_path):
        sample = Sample.load(entry.path)
        objects = sample.cells[..., OBJECT]
        assert np.array_equal(objects > 0, sample.pixels[4::8, 4::8, 0] > 127)
        assert len(np.unique(objects[objects > 0])) in (4, 9, 16)


def test_a_mask_overrules_the_teacher_only_near_its_object(square, tmp_path):
    class SeesBordersEverywhere(torch.nn.Module):
        def forward(self, rgb):
            return [torch.full((1, n, 96 // s, 96 // s), 9.0) for n, s in [(1, 1), (2, 2), (16, 8)]]

    (entry,) = taught(prepared([square], tmp_path), SeesBordersEverywhere, tmp_path / "taught")
    nearby = Sample.load(entry.path).nearby
    assert (nearby[..., 0] == 255).all()
    assert nearby[24, [2, 12, 24], 1].tolist() == [255, 255, 0]


def test_the_teacher_segments_each_picture_once(photo, tmp_path, monkeypatch):
    fine, coarse = StandIns("fast", tmp_path).cuts(photo, [0.3, 0.7])
    assert fine.max() > coarse.max()
    monkeypatch.setattr(leffort, "segment", None)
    assert np.array_equal(StandIns("fast", tmp_path).cuts(photo, [0.3])[0], fine)
    with pytest.raises(TypeError):
        StandIns("fast", tmp_path).cuts(photo[::-1], [0.3])


def test_selection_trains_and_the_core_computes_the_same(tree):
    rng, networks = np.random.default_rng(0), selection.Networks()
    load_flat(networks, _core.SelectionRehearsal(None).weights())
    data = selection.collect([objects.drawn] * 2, ["fast"], None, rng)
    for part in networks.children():
        before = flat_weights(part)
        selection.train(networks, part, data, 3, 0.1, rng)
        assert not np.array_equal(flat_weights(part), before)
    marks, truth = np.int32([[[60, 70]], [[61, 75]]]), np.ones(tree.shape, np.uint8)
    rehearsal = _core.SelectionRehearsal(flat_weights(networks))
    turns = rehearsal.select(tree._core, *marks, (5, 5, 150, 120), truth)[1]
    assert len(turns) > 1
    for found in turns:
        batch = selection.batch_of([padded(found, 1)], selection.FOR_SELECTOR)
        belief = networks.selector({name: one.float() for name, one in batch.items()})[0][-1][0]
        unpadded = belief[: len(found["pieces"])]
        assert unpadded.abs().tolist() == pytest.approx(np.abs(found["odds"]), abs=0.03)
        advice = networks.tracer(torch.from_numpy(found["cells"]).view(1, 48, 48, -1))
        assert advice[0].flatten(1).T.detach().numpy() == pytest.approx(found["advice"], abs=0.01)


def test_the_soft_edge_trains_to_beat_the_hard_mask(photo, tmp_path):
    pair = tmp_path / "photo.png", tmp_path / "mask.png"
    Image.fromarray(photo).save(pair[0])
    Image.fromarray(np.hypot(*np.ogrid[-70:73, -100:114]) < 50).save(pair[1])
    rows = matte.examples([pair], 3, np.random.default_rng(0))
    assert matte.error(matte.fit(rows, 150), rows) < 0.9
