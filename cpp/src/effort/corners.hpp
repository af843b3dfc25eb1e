#pragma once

#include <cstddef>

#include "graph/chains.hpp"
#include "support/fast_math.hpp"

// The weights of the paper's Table 1.
namespace leffort {

inline constexpr double end_weight = 38.1871;
inline constexpr double curve_weight = 30.6387;

/// The share of its corners' weight that a curve of this length pays.
inline float corner_gate(float length) { return 1 / (1 + fast_exp(-0.1F * (length - 150))); }

/// The bin, 1 to 15, of the turn from one chord to the next.
[[nodiscard]] int corner_bin(Point before, Point after);

/// The sum of w - 1 over a curve's corners. Segments are taken greedily from the first step; on a
/// closed curve the last one also meets the first.
[[nodiscard]] double corner_weight(const Step* steps, std::size_t length, bool closed);

}  // namespace leffort
