#pragma once

#include "cues/cues.hpp"

// The regions that merging starts from at the working size: 4-connected, and numbered in raster
// order.
namespace leffort {

[[nodiscard]] RunImage pixel_atoms(int width, int height);

/// The watershed basins of the boundary map.
[[nodiscard]] RunImage basin_atoms(const Cues& cues, const Workers& workers);

}  // namespace leffort
