#include "merge/levels.hpp"

#include <algorithm>
#include <cmath>

#include "support/fast_math.hpp"

namespace leffort {
namespace {

float level_of(float score, const Calibration& calibration) {
    const auto& knots = calibration.knots;
    constexpr float spacing =
        (Calibration::last_level - Calibration::first_level) / (Calibration::knot_count - 1);
    // The tails keep every level above 0 and under 0.99.
    if (score <= knots.front()) return Calibration::first_level / (1 + knots.front() - score);
    if (score >= knots.back()) {
        return 0.989F - (0.989F - Calibration::last_level) / (1 + score - knots.back());
    }
    const auto upper = std::upper_bound(knots.begin(), knots.end(), score);
    const float along =
        static_cast<float>(upper - 1 - knots.begin()) + (score - upper[-1]) / (*upper - upper[-1]);
    return Calibration::first_level + spacing * along;
}

}  // namespace

void assign_levels(std::vector<Merge>& merges, const Calibration& calibration) {
    // On this grid a level compares with a threshold alike in single and double precision.
    constexpr float grid = 1 << 16;
    float level = 0;
    for (Merge& merge : merges) {
        const float score = fast_log(merge.cost + 1e-9F);
        merge.level = level =
            std::max(level, std::ceil(level_of(score, calibration) * grid) / grid);
    }
}

}  // namespace leffort
