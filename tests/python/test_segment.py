import math

import cv2
import numpy as np
import onnx
import pytest

import leffort
from leffort import _core
from leffort._models.detector import detector_for
from leffort.evaluation import benchmark

END, CURVE, RIGHT_ANGLE = 38.1871, 30.6387, 28.5677


def gate(length):
    return 1 / (1 + math.exp(-0.1 * (length - 150)))


@pytest.mark.parametrize(
    ("curve", "load"),
    [
        ([(0, 0), (0, 300)], 300 + 2 * END + CURVE),
        ([(0, 0), (20, 0), (20, 20)], 40 + (RIGHT_ANGLE - 1) * gate(40) + 2 * END + CURVE),
        ([(0, 0), (75, 0), (75, 75)], 150 + (RIGHT_ANGLE - 1) / 2 + 2 * END + CURVE),
        ([(0, 0), (200, 0), (0, 0), (0, 0)], 400 + 2 * (45.7290 - 1) + CURVE),
        ([(0, 0), (99, 0), (99, 99), (0, 99), (0, 0)], 396 + 4 * (RIGHT_ANGLE - 1) + CURVE),
        ([((i + 1) // 2, i // 2) for i in range(401)], 400 + 2 * END + CURVE),
        (
            [(-200, 0), *(((i + 1) // 2, i // 2) for i in range(201))],
            400 + 24.0774 + 2 * END + CURVE,
        ),
    ],
)
def test_tracing_load_follows_table_1(curve, load):
    assert leffort.tracing_load(curve) == pytest.approx(load, abs=1e-3)


# With seeds 4 and 7, two competing costs share a bin.
@pytest.mark.parametrize("seed", [0, 1, 2, 3, 5, 6, 8, 9, 10, 11])
def test_the_mean_boundary_cost_is_average_linkage(seed):
    higra = pytest.importorskip("higra")
    rng = np.random.default_rng(seed)
    strengths = rng.random((7, 9), np.float32)
    scene = _core.Scene(rng.integers(0, 256, (7, 9, 3), np.uint8), None, strengths)
    entries = {one.key: one.value for one in onnx.load(leffort.model_path()).metadata_props}
    model = _core.Model(entries | {k: "0" for k in entries if "paper." in k and "knots" not in k})
    ours = scene.merge_paper(model, precision_bits=16)
    graph = higra.get_4_adjacency_graph(strengths.shape)
    weights = higra.weight_graph(graph, strengths, higra.WeightFunction.mean)
    theirs, altitudes = higra.binary_partition_tree_average_linkage(graph, weights)
    assert np.diff(altitudes[strengths.size :]).min() > 2**-16, "the weights are not tie-free"
    assert np.array_equal(ours.parents(), theirs.parents())
    assert ours.costs() == pytest.approx(altitudes[strengths.size :], rel=1e-5)


@pytest.mark.skipif(not hasattr(_core, "Scene"), reason="needs a build with LEFFORT_TRAINING")
@pytest.mark.parametrize("preset", ["draft", "fast"])
def test_a_cost_is_fitted_on_the_objects_that_segment_finds(large_photo, preset):
    photo = large_photo[:320, :480]
    network = detector_for(preset, 1)
    fitted = _core.Scene(photo, network, None, network.model).merge_gated(network.model)
    coarse = fitted.levels()[fitted.levels() > 0.4]
    found = leffort.segment(photo, preset).levels
    # Plain regions and scraps may merge at other levels.
    assert len(coarse) > 10
    assert np.mean(np.abs(coarse[:, None] - found[-200:]).min(1) < 1e-4) > 0.8


def drawing(seed):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(40, 380, 2)
    shape = np.zeros((height, width), np.uint8)
    if seed % 3 == 0:
        shape[:, rng.integers(5, width - 5) :] = 1
    elif seed % 3 == 1:
        cv2.circle(
            shape,
            (width // 2, height // 2),
            int(rng.integers(8, min(height, width) // 2 - 2)),
            1,
            -1,
        )
    else:
        cv2.fillPoly(
            shape,
            [
                np.array(
                    [[0, 0], [width, 0], [width, rng.integers(9, height - 9)], [0, height // 2]]
                )
            ],
            1,
        )
    colors = rng.integers(0, 256, (2, 3), np.uint8)
    colors[1, seed % 3] = colors[0, seed % 3] ^ 128
    return colors[shape], 1 + (shape != shape[0, 0])


@pytest.mark.parametrize(("preset", "count"), [("fast", 45), ("paper", 15), ("best", 9)])
def test_an_edge_between_flat_colours_is_found_to_the_pixel(preset, count, request):
    if preset == "best":
        request.getfixturevalue("best")
    for seed in range(count):
        image, truth = drawing(seed)
        tree = leffort.segment(image, preset)
        assert np.array_equal(tree.cut(n_regions=2), truth), seed
        assert np.array_equal(tree.cut(), truth), seed


@pytest.mark.parametrize("preset", ["fast", "paper"])
@pytest.mark.parametrize("value", [0, 90, 255])
def test_a_flat_image_is_one_region_yet_splits_on_request(preset, value):
    tree = leffort.segment(np.full((150, 200), value, np.uint8), preset)
    assert tree.cut().max() == 1
    assert tree.cut(n_regions=2000).max() == 2000


def test_a_callers_map_decides_where_borders_lie(photo):
    line = np.zeros(photo.shape[:2], np.uint8)
    line[:, 59:61] = 255
    tree = leffort.segment(photo, boundaries=line)
    for labels in (tree.cut(n_regions=2), tree.cut()):
        assert (labels[:, :59] == 1).all()
        assert (labels[:, 61:] == 2).all()
    assert tree.to_bytes() == leffort.segment(photo, boundaries=line / 255).to_bytes()


def test_a_disc_in_a_12_megapixel_photo_has_no_staircase():
    y, x = np.ogrid[:3000, :4000]
    disc = (x - 2100) ** 2 + (y - 1400) ** 2 < 900**2
    labels = leffort.segment(np.uint8([[30, 60, 160], [230, 180, 40]])[disc.view(np.uint8)]).cut(
        n_regions=2
    )
    assert ((labels == 2) != disc).sum() / (2 * math.pi * 900) < 0.5


def test_tile_edges_are_no_likelier_to_be_borders_than_other_columns(large_photo):
    strip = np.tile(large_photo[:320, :480], (1, 6, 1))  # The period keeps the network's strides.
    labels = leffort.segment(strip, working_megapixels=math.inf).cut(level=0.2)
    borders = (labels[:, 1:] != labels[:, :-1]).mean(0)[480:2400].reshape(4, 480)
    assert np.ptp(borders, axis=0).max() < 0.25


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(ValueError, match="250"):
        leffort.segment(np.broadcast_to(np.float32(0), (20_000, 20_000)))


def test_fast_keeps_its_quality_on_val(shared):
    scores = benchmark(shared / "bsds500", "val", levels=19).summary
    assert scores["fb_ods"] > 0.785
    assert scores["fop_ods"] > 0.46
    assert scores["cover_ods"] > 0.675
    assert scores["voi_ods"] < 1.26
