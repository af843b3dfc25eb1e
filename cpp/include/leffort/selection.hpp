#pragma once

#include <cstdint>
#include <vector>

#include "leffort/hierarchy.hpp"

namespace leffort {

/// 1 inside and 0 outside.
using Mask = Grid<std::uint8_t>;

/// Up to `count` regions that hold a pixel, from small to large: those that last over the widest
/// range of levels, no two of nearly one size. None if the pixel is outside the hierarchy's mask.
/// Throws std::invalid_argument if it is outside the image or `count` is under 1.
[[nodiscard]] std::vector<Mask> regions_at(const Hierarchy& hierarchy, Point pixel, int count = 5);

/// The object that holds the positive marks and none of the negative ones, in linear time. Marks
/// spread along the merges until they meet the other kind, positive ones only up to `level`.
/// Throws std::invalid_argument if there is no positive mark, a mark is outside the image, a pixel
/// has both kinds, or the level is outside 0..1.
[[nodiscard]] Mask select(const Hierarchy& hierarchy, const std::vector<Point>& positive,
                          const std::vector<Point>& negative, double level);

/// The same, up to the default level.
[[nodiscard]] inline Mask select(const Hierarchy& hierarchy, const std::vector<Point>& positive,
                                 const std::vector<Point>& negative = {}) {
    return select(hierarchy, positive, negative, hierarchy.default_level());
}

}  // namespace leffort
