"""Joins each photo's COCO annotations into one file, with one photo's in memory at a time."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from leffort._output.coco import dataset_head
from leffort._support.files import writing
from leffort._support.stamps import Stamp, kept_message

NAME = "annotations.coco.json"


class Dataset:
    """Images and annotations are numbered from 1, in the order in which they are added."""

    def __init__(self, path: Path, whole: IO[bytes], images: IO[bytes]) -> None:
        self._path, self._whole, self._images = path, whole, images
        self._image_count = self._annotation_count = 0
        whole.write(_compact(dataset_head())[:-1] + b',"annotations":[')

    def add(self, file_name: str, part: Path) -> None:
        """`part` holds what `to_coco` gave for one photo."""
        content = json.loads(part.read_bytes())
        self._image_count += 1
        image = content["images"][0] | {"id": self._image_count, "file_name": file_name}
        with writing(self._path):
            self._images.write(_item(image, self._image_count))
            for annotation in content["annotations"]:
                self._annotation_count += 1
                annotation |= {"id": self._annotation_count, "image_id": self._image_count}
                self._whole.write(_item(annotation, self._annotation_count))

    def finish(self, overwrite: bool) -> None:
        with writing(self._path):
            self._whole.write(b'\n],"images":[')
            self._images.seek(0)
            shutil.copyfileobj(self._images, self._whole)
            self._whole.write(b"\n]}\n")
            self._whole.flush()
        stamp = Stamp(self._path.parent, NAME.partition(".")[0], overwrite=overwrite)
        if kept := stamp.write({self._path: self._whole}):
            raise FileExistsError(kept_message(kept))


@contextmanager
def new_dataset(out: Path) -> Iterator[Dataset]:
    """Until it is finished it lies in nameless files, and any earlier data set stays whole."""
    with TemporaryFile(dir=out) as whole, TemporaryFile(dir=out) as images:
        yield Dataset(out / NAME, whole, images)


def _item(record: dict[str, Any], number: int) -> bytes:
    return (b"\n" if number == 1 else b",\n") + _compact(record)


def _compact(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode()
