import json

import numpy as np
import pytest
from PIL import Image
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from skimage import metrics, morphology
from sklearn.metrics import rand_score

from leffort import _core, evaluation


@pytest.mark.parametrize("seed", range(20))
def test_thinning_equals_scikit_images(seed):
    rng = np.random.default_rng(seed)
    blots = rng.random(rng.integers(1, 60, 2)) < rng.random()
    assert np.array_equal(_core.thin(blots.view(np.uint8)), morphology.thin(blots))


@pytest.mark.parametrize("seed", range(40))
def test_matching_equals_the_hungarian_method_from_level_to_level(seed):
    rng = np.random.default_rng(seed)
    radius, strength = rng.uniform(1, 5), rng.random((30, 36))
    human = rng.random(strength.shape) < rng.uniform(0.02, 0.2)
    scorer = _core.BoundaryScorer([human.view(np.uint8)], radius)
    for threshold in rng.uniform(0.5, 0.99, 5):
        pairs, *_ = scorer.score((strength > threshold).view(np.uint8))
        distance = cdist(np.argwhere(morphology.thin(strength > threshold)), np.argwhere(human))
        cost = np.where(distance <= radius, np.rint(100 * distance), 1e7)
        chosen = cost[linear_sum_assignment(cost)]
        assert (pairs, scorer.total_cost()) == ((chosen < 1e7).sum(), chosen[chosen < 1e7].sum())


def test_region_measures_equal_their_definitions(tree):
    ours, theirs = tree.cut(n_regions=9), tree.cut(n_regions=14)[::-1]
    scores = evaluation.evaluate([ours], [theirs]).summary
    overlap = metrics.contingency_table(theirs, ours).toarray()[1:, 1:]
    iou = overlap / (overlap.sum(0) + overlap.sum(1, keepdims=True) - overlap)
    assert scores["cover_ods"] == pytest.approx(iou.max(1) @ overlap.sum(1) / ours.size)
    assert scores["pri_ods"] == pytest.approx(rand_score(ours.ravel(), theirs.ravel()))
    assert scores["voi_ods"] == pytest.approx(metrics.variation_of_information(ours, theirs).sum())


def test_a_hierarchy_scores_as_its_contour_map(tree):
    truth = [[tree.cut(n_regions=7)[::-1], tree.cut(n_regions=20)]]
    own, as_map = (evaluation.evaluate([one], truth).summary for one in (tree, tree.ucm()))
    # A contour map cannot be cut between merges of one level, so it may miss an exact count.
    assert {name: own[name] for name in own if "best_region" not in name} == pytest.approx(
        {name: as_map[name] for name in as_map if "best_region" not in name}
    )
    assert own["best_region"] == pytest.approx(as_map["best_region"], abs=0.05)


def assert_official(ours, official, boundary_tolerance):
    files = [
        path
        for path in official.glob("eval_*.txt")
        if path.stem
        in ("eval_bdry", "eval_cover", "eval_RI_VOI", "eval_cover_th", "eval_RI_VOI_thr")
    ]
    assert files
    for path in files:
        found, expected = np.loadtxt(ours / path.name), np.loadtxt(path)
        if path.stem == "eval_bdry":
            assert found[[3, 6, 7]] == pytest.approx(expected[[3, 6, 7]], abs=boundary_tolerance)
        else:
            assert np.abs(found - expected).round(9).max() <= 1e-5


@pytest.mark.parametrize(
    ("case", "results"), list(enumerate(["ucm2", "png", "segs", "segs", "segs"], 1))
)
def test_the_five_image_fixture_reproduces(shared, command, tmp_path, case, results):
    golden = shared / "golden" / "five-images"
    kind = "edges" if results == "png" else "mat"
    assert (
        command(
            "evaluate",
            golden / results,
            golden / "groundTruth",
            "--levels",
            5,
            "--kind",
            kind,
            "-o",
            tmp_path,
        )[0]
        == 0
    )
    assert_official(tmp_path, golden / f"test_{case}", 0.002)


def test_the_refitted_integrated_measure_tells_people_from_chance(shared):
    files = sorted((shared / "bsds500" / "groundTruth" / "val").glob("*.mat"))[:15]
    table = evaluation.fit_integrated(files)
    assert table.keys() == evaluation.TABLE_2.keys()
    coefficients, accuracy = table["B+V"]
    assert accuracy > 0.95
    assert coefficients["fb"] == 1 > 0 > coefficients["voi"]


@pytest.fixture
def folders(tree, tmp_path):
    for folder, ending in (("results", ".labels.png"), ("truth", ".png")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "Thumbs.db").write_text("stray")
        for count in (4, 9):
            Image.fromarray(tree.cut(n_regions=count).astype(np.uint16)).save(
                tmp_path / folder / f"{count}{ending}"
            )
    return tmp_path / "results", tmp_path / "truth"


def test_the_command_prints_one_json_object_and_draws(folders, command, tmp_path):
    status, output, errors = command(
        "evaluate", *folders, "--json", "--plot", tmp_path / "curves.png"
    )
    scores = json.loads(output)
    assert (status, errors, scores["protocol"]["images"]) == (0, "", 2)
    assert [
        scores[f"{name}_ods"] for name in ("fb", "fop", "cover", "pri", "voi")
    ] == pytest.approx([1, 1, 1, 1, 0])
    assert Image.open(tmp_path / "curves.png").width > 500


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "no result for"),
        (lambda path: path.write_bytes(b"junk"), "not a known image"),
        (lambda path: Image.new("L", (5, 5)).save(path), "truth has"),
        (lambda path: path.rename(path.with_name("9.png")), "--kind"),
    ],
)
def test_no_image_is_silently_left_out(folders, command, spoil, cause):
    spoil(folders[0] / "9.labels.png")
    status, output, errors = command("evaluate", *folders)
    assert (status, output) == (1, "")
    assert cause in errors
    assert "9." in errors


def test_suppression_thins_a_thick_edge_to_its_crest():
    edges = np.tile(np.exp(-0.5 * ((np.arange(40) - 17) / 2.5) ** 2), (30, 1))
    assert np.flatnonzero(evaluation.suppress_non_maxima(edges)[15] > 0.05).tolist() == [17]
