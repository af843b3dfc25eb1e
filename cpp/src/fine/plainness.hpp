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
        // Noise, and the halo that smoothing or JPEG leaves beside an edge.
        const float overlooked = 12 + 0.2F * grain * grain + 0.07F * slope * slope;
        return std::min(1.0F, (color_gap(a, b) + (6 - 5 * lenience_) * spread) /
                                  (faint + lenience_ * overlooked));
    }

    /// The level of a border to which the objects give this one.
    [[nodiscard]] float level(float of_objects, const Patch& a, const Patch& b,
                              const Seam& seam) const;

private:
    static constexpr float faint = 6;

    bool overrules_ = false;
    float lenience_ = 0;  ///< From 0 in photos to 1 in drawings.
};

}  // namespace leffort
