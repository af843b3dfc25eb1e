#pragma once

#include "leffort/image.hpp"

namespace leffort {

/// The 8-connected pieces of the open cells of a (2H+1) x (2W+1) contour map, read at the cells
/// that stand for pixels and numbered from 1.
[[nodiscard]] Labels cut_contour_map(MaskView open);

}  // namespace leffort
