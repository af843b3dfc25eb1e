import io
import shutil

import numpy as np
import pytest
from PIL import Image

import leffort

NAME = '<img src=x onerror="document.title=1">&amp; $data.png'


@pytest.fixture
def page(large_photo, command, tmp_path):
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    Image.fromarray(large_photo).save(tmp_path / NAME)
    assert command("view", tmp_path / NAME, "-o", tmp_path / "page.html") == (0, "", "")
    with api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request",
            lambda request: problems.append(request) if request.url.startswith("http") else None,
        )
        page.goto((tmp_path / "page.html").as_uri())
        page.wait_for_function("window.labels")
        yield page
        assert not problems


class Screen:
    """Drives the page in the photo's own coordinates."""

    def __init__(self, page, shape):
        self.page, self.shape = page, shape

    def settle(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def at(self, x, y):
        self.settle()
        box = self.page.locator("img").bounding_box()
        scale = box["width"] / self.shape[1]
        return box["x"] + (x + 0.5) * scale, box["y"] + (y + 0.5) * scale

    def drag(self, start, end, button="left"):
        self.page.mouse.move(*self.at(*start))
        self.page.mouse.down(button=button)
        self.page.mouse.move(*self.at(*end))
        self.page.mouse.up(button=button)

    def labels(self):
        return np.array(self.page.evaluate("labels().join()").split(","), int).reshape(self.shape)

    def saved(self, button="#save"):
        with self.page.expect_download() as download:
            self.page.click(button)
        return np.asarray(Image.open(download.value.path()))

    def mask(self):
        return self.saved()[..., 0] == 255


@pytest.fixture(scope="module")
def large_tree(large_photo):
    return leffort.segment(large_photo)


def test_the_page_shows_every_cut(page, large_tree):
    screen = Screen(page, large_tree.shape)
    assert page.title() == page.inner_text("h1") == NAME
    assert np.array_equal(screen.labels(), large_tree.cut())
    for level in (0, 0.125, 1, 0.6):
        page.fill("#level", str(level))
        assert np.array_equal(screen.labels(), large_tree.cut(level=level))
    for place, count in [
        ("0", 1),
        ("0.5", round(large_tree.n_atoms**0.5)),
        ("1", large_tree.n_atoms),
    ]:
        page.fill("#detail", place)
        assert np.array_equal(screen.labels(), large_tree.cut(n_regions=count))
        assert page.input_value("#regions") == str(count)


def test_each_region_is_drawn_in_its_mean_colour(page, large_photo, large_tree):
    screen = Screen(page, large_tree.shape)
    page.fill("#regions", "3")
    page.select_option("#mode", "colors")
    x, y = screen.at(500, 60)
    shown = Image.open(io.BytesIO(page.screenshot())).getpixel((int(x), int(y)))[:3]
    wanted = leffort.mean_colors(large_tree.cut(n_regions=3), large_photo)[60, 500]
    assert shown == pytest.approx(wanted.tolist(), abs=1)


def test_dragging_adds_and_removes_regions_and_can_be_undone(page, large_photo, large_tree):
    screen, labels = Screen(page, large_tree.shape), large_tree.cut(n_regions=200)
    page.fill("#regions", "200")
    screen.drag((100, 300), (500, 300))
    across = np.isin(labels, labels[300, 100:501])
    assert np.array_equal(screen.mask(), across)
    screen.drag((200, 300), (200, 100))
    rest = across & ~np.isin(labels, labels[100:301, 200])
    page.fill("#regions", "2")
    cut_out = screen.saved("#save-cutout")
    assert np.array_equal(cut_out, np.dstack([large_photo, rest * 255]) * rest[..., None])
    page.click("#clear")
    assert not screen.mask().any()
    page.click("#undo")
    page.keyboard.press("Control+z")
    assert np.array_equal(screen.mask(), across)
    page.click("#redo")
    assert np.array_equal(screen.mask(), rest)


def test_zooming_and_panning_reach_single_pixels(page, large_tree):
    screen, atoms = Screen(page, large_tree.shape), large_tree.atoms
    page.fill("#detail", "1")
    fitted = screen.at(200, 220)
    page.mouse.move(*map(round, fitted))
    for _ in range(3):
        page.mouse.wheel(0, -400)
    page.wait_for_function("parseInt(zoom.textContent) > 2000")
    assert screen.at(200, 220) == pytest.approx(fitted, abs=12)
    before = screen.at(205, 222)
    screen.drag((200, 220), (205, 222), "right")
    assert screen.at(200, 220) == pytest.approx(before, abs=1)
    screen.drag((203, 221), (203, 221))
    assert np.array_equal(screen.mask(), atoms == atoms[221, 203])
    page.click("#fit")
    assert screen.at(200, 220) == pytest.approx(fitted)
