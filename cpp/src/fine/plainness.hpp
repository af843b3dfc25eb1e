#pragma once

#include <algorithm>

#include "fine/patches.hpp"

namespace leffort {

/// Tells where the pixels leave no doubt about a border, whatever the network says. That is so
/// between plain regions: in drawings and charts nearly everywhere, and in photos hardly anywhere.
/// Colour differences are in gray levels, squared unless they are steps or slopes.
class Plainness {
public:
    /// It leaves every border to the boundary map.
    Plainness() = default;
    /// The more of the picture is plain, the more the faint marks beside edges are overlooked.
    explicit Plainness(const PatchGraph& atoms);

    /// Under 1 as the two sides come to look the same.
    [[nodiscard]] float visibility(const Patch& a, const Patch& b, const Seam& seam) const {
        if (!overrules_) return 1;
        const float grain = std::min(a.look[3], b.look[3]), slope = seam.slope / seam.length;
        const float spread = (a.scatter + b.scatter) / (a.area + b.area);
        const float line = line_between(a, b, seam);
        // Noise, and the halo that smoothing or JPEG leaves beside an edge.
        const float overlooked = 12 + 0.2F * grain * grain + 0.07F * (slope * slope - line);
        const float seen = color_gap(a, b) + (6 - 5 * lenience_) * spread + line;
        return std::min(1.0F, seen / (faint + lenience_ * overlooked));
    }

    /// The level of a border to which the objects give this one.
    [[nodiscard]] float level(float of_objects, const Patch& a, const Patch& b,
                              const Seam& seam) const;

private:
    static constexpr float faint = 6;

    /// The contrast of a line that is drawn along a seam. Beside a narrow region, and at the seam's
    /// ends, the slope belongs to some other edge.
    static float line_between(const Patch& a, const Patch& b, const Seam& seam) {
        constexpr float from_the_ends = 1200, least = 8;
        const bool is_wide = std::min(a.area / a.perimeter, b.area / b.perimeter) > 3;
        const float slope =
            (seam.slope - from_the_ends) / seam.length - least - 3 * std::min(a.look[3], b.look[3]);
        return is_wide && slope > 0 ? slope * slope : 0;
    }

    bool overrules_ = false;
    float lenience_ = 0;  ///< From 0 in photos to 1 in drawings.
};

}  // namespace leffort
