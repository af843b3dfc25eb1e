"""Seeded labels that are full of holes, single pixels and regions that touch at a corner."""

import numpy as np
from scipy import ndimage
from skimage import measure


def ragged_classes(seed):
    """0, 1 and 2, each in many pieces."""
    rng = np.random.default_rng(seed)
    field = ndimage.gaussian_filter(rng.normal(size=rng.integers(1, 45, 2)), rng.uniform(0, 2))
    return np.digitize(field, [-0.03, 0.15])


def ragged_labels(seed):
    """Each is connected. An even seed leaves some pixels 0."""
    return measure.label(ragged_classes(seed) + seed % 2, connectivity=1)
