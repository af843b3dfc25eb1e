#pragma once

#include <cstdint>
#include <vector>

#include "leffort/image.hpp"

namespace leffort {

/// One stretch of border, which meets others only at its ends.
using Arc = std::vector<Point>;

/// Twice the signed area of the triangle.
inline std::int64_t cross(Point origin, Point a, Point b) {
    return std::int64_t{a.x - origin.x} * (b.y - origin.y) -
           std::int64_t{a.y - origin.y} * (b.x - origin.x);
}

/// Drops vertices while each arc stays within `tolerance` of its old course, keeps its ends, and
/// neither touches nor passes over anything else.
void simplify(std::vector<Arc>& arcs, int width, int height, double tolerance);

}  // namespace leffort
