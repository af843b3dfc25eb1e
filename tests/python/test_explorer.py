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


def test_the_page_shows_the_cuts_and_saves_what_is_clicked(page, large_photo, tmp_path):
    def shown():
        return np.array(page.evaluate("labels().join()").split(","), int).reshape(tree.shape)

    tree = leffort.segment(large_photo)
    assert page.title() == page.inner_text("h1") == NAME
    assert np.array_equal(shown(), tree.cut())
    for level in (0, 0.125, 1, 0.6):
        page.fill("#level", str(level))
        assert np.array_equal(shown(), tree.cut(level=level))

    outlines = page.screenshot()
    page.select_option("#mode", "colors")
    assert page.screenshot() != outlines
    scale = page.locator("canvas").bounding_box()["width"] / tree.shape[1]
    page.click("canvas", position={"x": 500.5 * scale, "y": 60.5 * scale})
    with page.expect_download() as download:
        page.click("#save")
    labels = tree.cut(level=0.6)
    assert np.array_equal(
        np.asarray(Image.open(download.value.path()))[..., 0], 255 * (labels == labels[60, 500])
    )
