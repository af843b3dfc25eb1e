#pragma once

#include <vector>

#include "selection/pieces.hpp"

namespace leffort {

/// Where two labels touch.
struct Meeting {
    int low;
    int high;
    std::int64_t length = 0;        ///< In pixel sides.
    std::int64_t strength_sum = 0;  ///< Of the boundary map's bytes over those, or 0 without one.
    std::int64_t support_sum = 0;   ///< The same for the support map, or else the boundary map.
};

/// Of the pieces' image, sorted by the labels. Lengths may be a little off, as some rows are
/// skipped.
[[nodiscard]] std::vector<Meeting> meetings(const Hierarchy& hierarchy, const Pieces& pieces);

}  // namespace leffort
