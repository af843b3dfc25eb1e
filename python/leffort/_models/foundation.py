"""Fills the weightless `best` graph with its pinned backbone, once, in the user's cache."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs

from leffort._support.files import checksum, write_whole

REPOSITORY = "facebook/sam2.1-hiera-tiny"
REVISION = "de431c4043854a71d8101e17995dfe596bf101a5"
WEIGHTS = "model.safetensors"
SHA256 = "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"
URL = f"https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{WEIGHTS}"


def filled_model(graph: Path, backbone: str | os.PathLike[str] | None = None) -> Path:
    cache = Path(os.environ.get("LEFFORT_CACHE") or platformdirs.user_cache_dir("leffort"))
    model = cache / f"best-{checksum(graph)[:16]}.onnx"
    if not model.exists():
        weights = _find_weights(backbone or os.environ.get("LEFFORT_BACKBONE"))
        if checksum(weights) != SHA256:
            raise OSError(f"{weights} fails its checksum; replace it with {URL}")
        write_whole(model, _fill(graph, weights))
    return model


def _find_weights(folder: str | os.PathLike[str] | None) -> Path:
    if folder:
        if not (Path(folder) / WEIGHTS).is_file():
            raise FileNotFoundError(f"{folder} holds no {WEIGHTS}; download {URL} into it")
        return Path(folder) / WEIGHTS
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, WEIGHTS, revision=REVISION))
    except Exception as error:  # The hub's client passes on its HTTP library's own errors.
        raise OSError(
            f"the best preset could not fetch its backbone ({type(error).__name__}); download "
            f"{URL} into a folder and name that folder in the variable LEFFORT_BACKBONE"
        ) from error


def _fill(graph: Path, weights: Path) -> bytes:
    import onnx
    from safetensors import safe_open

    model = onnx.load(graph)
    with safe_open(weights, "numpy") as tensors:
        for tensor in model.graph.initializer:
            if tensor.doc_string:  # The weight's name on the hub.
                tensor.raw_data = tensors.get_tensor(tensor.doc_string).astype("<f4").tobytes()
    return bytes(model.SerializeToString())
