#pragma once

#include "leffort/segment.hpp"

namespace leffort {

struct SuperpixelOptions : Options {
    /// From 0 to 100. Higher gives rounder regions of more even size, which follow edges less.
    double compactness = 1;
};

/// Exactly `count` 4-connected regions, numbered from 1 in raster order. None has over four times
/// the mean area or, unless the masks cut it off, under a tenth of it. Counts do not nest.
/// Throws as `segment` does, and if the count is not from the mask's islands to its pixels.
[[nodiscard]] Labels superpixels(RgbView image, int count, const BoundaryDetector& network,
                                 const Model& model, const SuperpixelOptions& options = {});

/// The same, from colour alone.
[[nodiscard]] Labels superpixels(RgbView image, int count, const SuperpixelOptions& options = {});

}  // namespace leffort
