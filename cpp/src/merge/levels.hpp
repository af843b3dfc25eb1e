#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "leffort/hierarchy.hpp"

namespace leffort {

/// Puts the costs of different photos on one scale.
struct Calibration {
    static constexpr int knot_count = 25;
    static constexpr float first_level = 0.01F;
    static constexpr float last_level = 0.97F;

    float default_level;
    /// A merge's score is ln(cost), less this times ln(regions left), so that photos with many
    /// strong edges and with few reach a person's granularity together.
    float crowding;
    /// The rising scores at evenly spaced levels from the first to the last.
    std::array<float, knot_count> knots;
};

/// Sets each merge's level. `pixels` is the size that was analysed.
void assign_levels(std::vector<Merge>& merges, const Calibration& calibration, std::int64_t pixels);

}  // namespace leffort
