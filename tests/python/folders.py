"""What the tests of folder runs share."""

import time

import numpy as np
from PIL import Image

ALL = "labels,overlay,ucm,tree,geojson,geotiff,svg,coco"


def save(image, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(path, **options)
    return path


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".leffort-stamps" not in path.parts
    }


def labels_in(path):
    return np.asarray(Image.open(path))


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
