#pragma once

#include <algorithm>

#include "fine/detail_effort.hpp"
#include "fine/plainness.hpp"
#include "fine/scraps.hpp"

namespace leffort {

/// Puts the costs of `DetailEffort` on the scale of levels. Detail alone never nears the default.
struct DetailLevels {
    static constexpr float top = 0.27F;
    float halfway;

    [[nodiscard]] float level(float cost) const { return top * cost / (cost + halfway); }
    [[nodiscard]] float cost(float level) const { return halfway * level / (top - level); }
};

/// The cost of the coarse levels, whose seams hold as their strength the level at which the objects
/// on their two sides merge. It is that level, unless the pixels overrule it or detail exceeds it.
class LevelEffort : public DetailEffort {
public:
    static constexpr float cost_of_level_1 = 64;  ///< Keeps the costs where the table is fine.

    LevelEffort(const DetailEffort& detail, DetailLevels levels, Plainness plainness, Scraps scraps)
        : DetailEffort(detail),
          levels_(levels),
          plainness_(plainness),
          scraps_(std::move(scraps)) {}

    [[nodiscard]] float cost(const Patch& a, const Patch& b, const Seam& seam) const {
        constexpr float typical_strength = 0.2F;
        const float detail =
            DetailEffort::cost(a, b, {seam.length, seam.length * typical_strength, seam.slope});
        const float firmness = std::min(scraps_.firmness(a), scraps_.firmness(b));
        const float level = plainness_.level(firmness * seam.strength / seam.length, a, b, seam);
        return cost_of_level_1 * std::max(level, levels_.level(detail));
    }

private:
    DetailLevels levels_;
    Plainness plainness_;
    Scraps scraps_;
};

}  // namespace leffort
