#pragma once

#include <array>
#include <vector>

#include "leffort/hierarchy.hpp"

namespace leffort {

/// Spreads the useful costs over the levels from 0 to 1.
struct Calibration {
    static constexpr int knot_count = 25;
    static constexpr float first_level = 0.01F;
    static constexpr float last_level = 0.97F;

    float default_level;
    /// The rising ln(cost) at evenly spaced levels from the first to the last.
    std::array<float, knot_count> knots;
};

/// A tree that is not yet ready to be cut, which would take time.
struct Merged {
    RunImage atoms;
    std::vector<Merge> merges;
};

void assign_levels(std::vector<Merge>& merges, const Calibration& calibration);
/// The reverse, for merges that were made by level. It also rounds their levels as the other does.
void assign_costs(std::vector<Merge>& merges, const Calibration& calibration);

}  // namespace leffort
