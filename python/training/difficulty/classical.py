"""A quick method after the outline of gPb-UCM (Arbeláez, Maire, Fowlkes and Malik, 2011).

Histograms of lightness, colour and texture are compared across each pixel, the watershed's borders
are reweighed by a graph's eigenvectors, and regions merge by their borders' mean strength.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import cv2
import higra
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import eigsh

Array = NDArray[Any]

# For L, a, b and textons, from the finest scale: a regression on BSDS500 train's boundaries.
CUE_WEIGHTS = [(0.43, 0.11, 0.06), (0.2, 0.27, 0.05), (0.28, 0.21, 0.05), (0.07, 0.02, 0.29)]
TEXTONS = 32
EIGENVECTORS = 16
SPECTRAL_WEIGHT = 0.7


class TooPlainError(ValueError):
    """The photo has too few basins for the eigenvectors."""


def contour_map(image: NDArray[np.uint8]) -> Array:
    """As BSDS's `ucm2`, from 0 to 1."""
    local = _local_contrast(image)
    pixels = higra.get_4_adjacency_graph(local.shape)
    cracks = higra.weight_graph(pixels, local, higra.WeightFunction.mean)
    basins = higra.labelisation_watershed(pixels, cracks)
    graph = higra.make_region_adjacency_graph_from_labelisation(pixels, basins)
    if graph.num_vertices() <= 2 * EIGENVECTORS:
        raise TooPlainError
    lengths, means = (
        higra.rag_accumulate_on_edges(graph, how, cracks).astype(float)
        for how in (higra.Accumulators.counter, higra.Accumulators.mean)
    )
    strengths = _scaled(means) + SPECTRAL_WEIGHT * _scaled(_spectral(graph, lengths, means))
    tree, levels = higra.binary_partition_tree_average_linkage(graph, strengths, lengths)
    saliency = higra.saliency(tree, levels / levels.max())
    return higra.graph_4_adjacency_2_khalimsky(pixels, saliency, add_extra_border=True)


def _local_contrast(image: NDArray[np.uint8]) -> Array:
    total: Any = 0
    for bins, (fine, middle, coarse) in zip(_histograms(image), CUE_WEIGHTS, strict=True):
        total += fine * _contrast(bins, 1) + middle * _contrast(bins, 2)
        total += coarse * cv2.resize(_contrast(_halved(bins), 2), bins.shape[1::-1])
    return cv2.resize(total, image.shape[1::-1], interpolation=cv2.INTER_CUBIC).clip(0)


def _histograms(image: NDArray[np.uint8]) -> Iterator[Array]:
    """At half size."""
    lab: Array = cv2.cvtColor(image, cv2.COLOR_RGB2Lab)
    yield _halved(_soft_bins(0, 255, 12).take(lab[..., 0], 0))
    for plane in np.moveaxis(_halved(lab), 2, 0)[1:]:
        yield _soft_bins(55, 223, 20).take(plane, 0)
    yield _halved(np.eye(TEXTONS, dtype=np.float32).take(_textons(lab[..., 0]), 0))


def _soft_bins(low: int, high: int, count: int) -> Array:
    """For each byte value, its shares of the bins."""
    places = np.interp(np.arange(256), (low, high), (0, count - 1))
    shares = np.exp(-np.square(places[:, None] - np.arange(count)) / 2)
    return (shares / shares.sum(1, keepdims=True)).astype(np.float32)


def _textons(gray: Array) -> Array:
    responses = np.dstack([cv2.filter2D(gray, cv2.CV_32F, one) for one in _edges_and_bars()])
    some = responses.reshape(gray.size, -1)[::53].copy()
    cv2.setRNGSeed(0)
    rounds = (cv2.TERM_CRITERIA_MAX_ITER, 8, 0)
    centres = cv2.kmeans(some, TEXTONS, np.empty(0), rounds, 1, cv2.KMEANS_RANDOM_CENTERS)[2]
    return (responses @ centres.T - np.square(centres).sum(1) / 2).argmax(2)


def _edges_and_bars() -> Iterator[Array]:
    y, x = np.mgrid[-5:6, -5:6]
    for length in 1.4, 2.0:
        for angle in np.arange(6) * np.pi / 6:
            turned = (x + 1j * y) * np.exp(-1j * angle) / length
            along, across = turned.real, 2 * turned.imag
            for profile in across, across**2 - 1:
                kernel = profile * np.exp(-(along**2 + across**2) / 2)
                kernel -= kernel.mean()
                yield kernel / np.abs(kernel).sum()


def _contrast(bins: Array, reach: int) -> Array:
    """Hellinger's squared distance between opposite sides, in the direction where it is largest."""
    height, width, _ = bins.shape
    roots = np.sqrt(cv2.GaussianBlur(bins, (0, 0), 0.9 * reach) + 1e-4)
    roots = np.pad(roots, [(reach, reach), (reach, reach), (0, 0)], "symmetric")

    def side(down: int, right: int) -> Array:
        return roots[reach + down :, reach + right :][:height, :width]

    steps = (0, reach), (1, 1), (reach, 0), (1, -1)
    overlaps = [np.einsum("ijk,ijk->ij", side(y, x), side(-y, -x)) for y, x in steps]
    return np.maximum(1 + 1e-4 * bins.shape[2] - np.min(overlaps, 0), 0)


def _spectral(graph: Any, lengths: Array, means: Array) -> Array:
    """How much the graph's smoothest modes change across each border."""
    first, second = graph.edge_list()
    count = graph.num_vertices()
    affinity = lengths * np.exp(-5 * means / means.max())
    links = sparse.coo_array((affinity, (first, second)), (count, count))
    laplacian = sparse.csgraph.laplacian(links, symmetrized=True).tocsc()
    areas = sparse.diags_array(np.bincount(graph.vertex_map).astype(float)).tocsc()
    values, modes = eigsh(laplacian, EIGENVECTORS + 1, areas, -1e-6, v0=np.ones(count), tol=1e-3)
    modes = modes[:, 1:] / np.ptp(modes[:, 1:], axis=0) / np.sqrt(values[1:])
    return np.abs(modes[first] - modes[second]).sum(1)


def _halved(grid: Array) -> Array:
    height, width = (side // 2 for side in grid.shape[:2])
    return cv2.resize(grid[: 2 * height, : 2 * width], (width, height), None, 0, 0, cv2.INTER_AREA)


def _scaled(strengths: Array) -> Array:
    return strengths / (np.quantile(strengths, 0.95) + 1e-6)
