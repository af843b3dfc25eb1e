import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import leffort


@pytest.fixture(scope="module")
def scene():
    """An orange, lobed shape with a soft edge, on a mottled green."""
    y, x = np.ogrid[-150:150, -200:200]
    depth = 95 + 15 * np.sin(5 * np.arctan2(y, x)) - np.hypot(y, x)
    alpha = np.clip(0.5 + depth / 7, 0, 1)[..., None]
    noise = ndimage.gaussian_filter(
        np.random.default_rng(0).normal(0, 40, (300, 400, 3)), (2, 2, 0)
    )
    image = alpha * (220, 120, 40) + (1 - alpha) * (noise + (30, 170, 90))  # noqa: RUF005
    return image.round().astype(np.uint8), alpha[..., 0]


@pytest.mark.parametrize("slip", [0, 2])
def test_the_edge_is_soft_and_has_no_halo(scene, slip):
    image, alpha = scene
    mask = np.roll(alpha > 0.5, slip, 1)
    rgba = leffort.cut_out(mask, image)
    found = rgba[..., 3] / 255
    assert np.abs(found - alpha).sum() < 0.4 * np.abs(mask - alpha).sum()
    edge = (alpha < 1) & (found > 0)

    def halo(colors):
        return (np.abs(colors - np.array([220, 120, 40])).sum(2) * found)[edge].sum()

    assert halo(rgba[..., :3]) < 0.4 * halo(image)


def test_away_from_the_edge_the_object_is_untouched_and_the_rest_is_gone(large_photo):
    mask = np.zeros(large_photo.shape[:2], bool)
    mask[100:400, :350] = True
    rgba = leffort.cut_out(mask, large_photo)
    assert (rgba[130:370, :320, 3] == 255).all()
    assert np.array_equal(rgba[rgba[..., 3] == 255, :3], large_photo[rgba[..., 3] == 255])
    assert not rgba[:, 380:].any()
    assert not rgba[rgba[..., 3] == 0].any()


@pytest.mark.parametrize(
    "form",
    [
        lambda alpha: alpha,
        lambda alpha: np.ceil(255 * alpha - 0.5).astype(np.uint8),
        lambda alpha: (alpha > 0.5) * 7,
        lambda alpha: 20 * (alpha - 0.5)[None, None],
        lambda alpha: Image.fromarray(alpha > 0.5),
    ],
)
def test_any_tools_mask_is_taken(scene, form):
    image, alpha = scene
    assert np.array_equal(leffort.cut_out(form(alpha), image), leffort.cut_out(alpha > 0.5, image))


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (3, 3), (37, 53)])
@pytest.mark.parametrize("share", [0, 0.02, 0.5, 1])
def test_any_size_and_mask_gives_a_result(shape, share):
    rng = np.random.default_rng(0)
    image, mask = rng.integers(0, 256, (*shape, 3), np.uint8), rng.random(shape) < share
    rgba = leffort.cut_out(mask, image)
    assert np.array_equal(rgba, leffort.cut_out(mask, image[..., ::-1].copy(), bgr=True))
    assert 0 < share < 1 or (rgba[..., 3] == 255 * share).all()


def test_what_the_picture_hides_stays_hidden(scene):
    image, alpha = scene
    own = np.full(alpha.shape, 255, np.uint8)
    own[:150] = 0
    assert not leffort.cut_out(alpha > 0.5, np.dstack([image, own]))[:150].any()


def test_the_command_cuts_out_by_prompt_or_by_mask(scene, command, tmp_path):
    image, alpha = scene
    photo, mask, out = (tmp_path / f"{name}.png" for name in ("photo", "mask", "out"))
    Image.fromarray(image).save(photo)
    Image.fromarray(alpha > 0.5).save(mask)
    prompt = "--box", "85,35,315,265", "--click", "200,150.5", "--avoid", "90,40"
    for words in prompt, ("--mask", mask):
        assert command("cutout", photo, *words, "-o", out) == (0, "", "")
        assert np.abs(np.asarray(Image.open(out))[..., 3] / 255 - alpha).mean() < 0.01
    for words, cause in [
        (("-o", out), "--box or --click"),
        ((*prompt, "-o", photo), "input"),
        ((*prompt, "-o", tmp_path / "x.jpg"), ".png"),
    ]:
        status, _, errors = command("cutout", photo, *words)
        assert (status, cause in errors) == (1, True)
