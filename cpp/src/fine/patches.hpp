#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "fine/guide.hpp"
#include "graph/region_graph.hpp"
#include "support/fast_math.hpp"

namespace leffort {

/// All that the fine levels know of a region.
struct Patch {
    std::array<float, 4> look{};  ///< Mean luma, two opponent colours and roughness.
    float area = 0;
    float perimeter = 0;  ///< Cracks shared with other regions.
    float scatter = 0;    ///< Summed squares of its atoms' colours about the mean, by pixel.
    Vote vote{};          ///< The object with the most votes, and its lead over the others.
};

/// About the mean squared difference of red, green and blue.
inline float color_gap(const Patch& a, const Patch& b) {
    const auto square = [&](int i) { return (a.look[i] - b.look[i]) * (a.look[i] - b.look[i]); };
    return square(0) + square(1) + square(2);
}

/// Boyer and Moore's running majority, with no branch: who leads is unpredictable.
inline Vote tallied(Vote a, Vote b) {
    const std::int32_t keeps = -static_cast<std::int32_t>(a.weight >= b.weight);
    const std::uint32_t sign = static_cast<std::uint32_t>(a.object != b.object) << 31U;
    return {(a.object & keeps) | (b.object & ~keeps),
            std::abs(a.weight + bit_cast<float>(bit_cast<std::uint32_t>(b.weight) ^ sign))};
}

/// All that they know of a border. All but the first are summed over its cracks.
struct Seam {
    float length = 0;
    float strength = 0;  ///< Of the boundary map, from 0 to 1.
    float slope = 0;     ///< Of the colours, in gray levels.
    float support = 0;   ///< Of the network, from 0 to 1, if the guide has it.

    void operator+=(const Seam& other) {
        length += other.length;
        strength += other.strength;
        slope += other.slope;
        support += other.support;
    }
};

/// How far, in pixels, the smaller region reaches from the seam.
inline float thickness(const Patch& a, const Patch& b, const Seam& seam) {
    return std::min(a.area, b.area) / seam.length;
}

using PatchGraph = RegionGraph<Patch, Seam>;

}  // namespace leffort
