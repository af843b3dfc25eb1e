import numpy as np
from skimage import measure


def assert_partition(labels, count, mask=None):
    assert labels.dtype == np.int32
    assert np.array_equal(labels > 0, np.ones(labels.shape, bool) if mask is None else mask)
    assert labels.max() == count
    # scikit-image numbers connected pieces in raster order too.
    assert np.array_equal(measure.label(labels, connectivity=1), labels)


def best_iou(labels, wanted):
    """Of one region with a mask."""
    both = np.bincount(labels[wanted], minlength=labels.max() + 1)
    return (both / (np.bincount(labels.ravel()) + wanted.sum() - both)).max()
