"""Fills the weightless `best` graph with its pinned backbone, once, in the user's cache."""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

import platformdirs

from leffort._support.extras import needs_extra
from leffort._support.files import PathLike, checksum, write_whole

REPOSITORY = "facebook/sam2.1-hiera-tiny"
REVISION = "de431c4043854a71d8101e17995dfe596bf101a5"
WEIGHTS = "model.safetensors"
SHA256 = "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"
URL = f"https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{WEIGHTS}"


def filled_model(graph: Path, backbone: PathLike | None = None) -> Path:
    """A cached model that no longer matches the checksum beside it is built again."""
    model = _cache() / f"best-{checksum(graph)[:16]}.onnx"
    record = model.with_suffix(".sha256")
    with suppress(OSError):
        if record.read_bytes() == checksum(model).encode():
            return model
    with needs_extra("best", "the best preset"):
        import onnx
        from safetensors.numpy import load_file

        tensors = load_file(backbone_weights(backbone))
    filled = onnx.load(graph)
    for tensor in filled.graph.initializer:
        if tensor.doc_string:  # The weight's name on the hub.
            tensor.raw_data = tensors[tensor.doc_string].astype("<f4").tobytes()
    content = filled.SerializeToString()
    write_whole(model, content)
    write_whole(record, hashlib.sha256(content).hexdigest())
    return model


def backbone_weights(folder: PathLike | None = None) -> Path:
    folder = folder or os.environ.get("LEFFORT_BACKBONE")
    return _weights_in(Path(folder)) if folder else _hub_weights(_cache())


def _cache() -> Path:
    return Path(os.environ.get("LEFFORT_CACHE") or platformdirs.user_cache_dir("leffort"))


def _weights_in(folder: Path) -> Path:
    weights = folder / WEIGHTS
    if not weights.is_file():
        raise FileNotFoundError(f"{folder} holds no {WEIGHTS}; download {URL} into it")
    if checksum(weights) != SHA256:
        raise OSError(f"{weights} fails its checksum; replace it with {URL}")
    return weights


def _hub_weights(cache: Path) -> Path:
    from huggingface_hub import try_to_load_from_cache

    own = cache / f"backbone-{SHA256[:16]}.safetensors"
    for known in (own, try_to_load_from_cache(REPOSITORY, WEIGHTS, revision=REVISION)):
        if (path := Path(str(known))).is_file() and checksum(path) == SHA256:
            return path
    try:
        content = _download()
    except (OSError, HTTPException) as error:
        raise OSError(
            f"the best preset could not fetch its backbone ({error}); download {URL} into a "
            "folder and name that folder in the variable LEFFORT_BACKBONE"
        ) from None
    write_whole(own, content)
    return own


def _download() -> bytes:
    """One bare request. The hub's own client adds a token and library versions, and retries."""
    from huggingface_hub import constants, hf_hub_url
    from tqdm import tqdm

    if constants.HF_HUB_OFFLINE:
        raise OSError("HF_HUB_OFFLINE is set")
    url = hf_hub_url(REPOSITORY, WEIGHTS, revision=REVISION)
    request = Request(url, headers={"User-Agent": "leffort"})
    with (
        urlopen(request, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT) as reply,
        tqdm.wrapattr(reply, "read", total=reply.length, desc=REPOSITORY, disable=None) as shown,
    ):
        content = b"".join(iter(lambda: shown.read(1 << 20), b""))
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise OSError("what arrived fails its checksum")
    return content
