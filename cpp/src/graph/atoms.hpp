#pragma once

#include "cues/cues.hpp"
#include "leffort/hierarchy.hpp"

// Atoms are the regions that merging starts from: 4-connected, and numbered in raster order.
namespace leffort {

[[nodiscard]] RunImage pixel_atoms(int width, int height);

/// The watershed basins of the boundary map. No pixel drains across a step in a step zone.
[[nodiscard]] RunImage basin_atoms(const Cues& cues, const Workers& workers);

}  // namespace leffort
