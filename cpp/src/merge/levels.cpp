#include "merge/levels.hpp"

#include <algorithm>
#include <cmath>

#include "support/fast_math.hpp"

namespace leffort {
namespace {

constexpr float spacing =
    (Calibration::last_level - Calibration::first_level) / (Calibration::knot_count - 1);
constexpr float highest = 0.989F;

/// On this grid a level compares with a threshold alike in single and double precision.
float rounded_up(float level) {
    constexpr float grid = 1 << 16;
    return static_cast<float>(
               std::max(1, (1 << 16) - static_cast<int>((1 - double{level}) * grid))) /
           grid;
}

float level_of(float score, const Calibration& calibration) {
    const auto& knots = calibration.knots;
    // The tails keep every level above 0 and under 0.99.
    if (score <= knots.front()) return Calibration::first_level / (1 + knots.front() - score);
    if (score >= knots.back()) {
        return highest - (highest - Calibration::last_level) / (1 + score - knots.back());
    }
    const auto upper = std::upper_bound(knots.begin(), knots.end(), score);
    const float along =
        static_cast<float>(upper - 1 - knots.begin()) + (score - upper[-1]) / (*upper - upper[-1]);
    return Calibration::first_level + spacing * along;
}

float cost_of(float level, const Calibration& calibration) {
    const auto& knots = calibration.knots;
    if (level <= Calibration::first_level)
        return fast_exp(knots.front()) * level / Calibration::first_level;
    if (level >= Calibration::last_level) {
        return fast_exp(knots.back() +
                        (level - Calibration::last_level) / std::max(highest - level, 1e-3F));
    }
    const float along = (level - Calibration::first_level) / spacing;
    const int lower = std::min(static_cast<int>(along), Calibration::knot_count - 2);
    return fast_exp(knots[lower] +
                    (along - static_cast<float>(lower)) * (knots[lower + 1] - knots[lower]));
}

}  // namespace

void assign_costs(std::vector<Merge>& merges, const Calibration& calibration) {
    Merge last{};
    for (Merge& merge : merges) {
        merge.cost = std::max(last.cost, cost_of(merge.level, calibration));
        merge.level = std::max(last.level, rounded_up(merge.level));
        last = merge;
    }
}

void assign_levels(std::vector<Merge>& merges, const Calibration& calibration) {
    float level = 0, cost = -1;
    for (Merge& merge : merges) {
        if (merge.cost != cost) {
            cost = merge.cost;
            level = std::max(level, rounded_up(level_of(fast_log(cost + 1e-9F), calibration)));
        }
        merge.level = level;
    }
}

}  // namespace leffort
