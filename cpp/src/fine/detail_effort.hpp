#pragma once

#include <algorithm>

#include "fine/patches.hpp"

namespace leffort {

/// The cost of the fine levels: Ward's rise in squared error, with a pull toward compact regions,
/// scaled up where the border is sharp or the network sees a boundary.
class DetailEffort {
public:
    using Region = Patch;
    using Border = Seam;

    static constexpr int precision_bits = 2;  ///< A finer order costs time and gains nothing.

    struct Weights {
        // Of each squared difference in look; luma's is 1.
        float warmth;
        float greenness;
        float roughness;
        float base;         ///< What regions that look alike still cost; it evens out their sizes.
        float sharpness;    ///< Of the squared slope across the border.
        float neck;         ///< For a border that is short for the regions' size,
        float neck_limit;   ///< up to this, so that a wire can still become one region.
        float flat;         ///< Under this slope those two fade, so flat areas take up few regions.
        float gate;         ///< Of the boundary strength,
        float gate_square;  ///< and of its square.
        float certain;      ///< For crossing a boundary that is nearly certain.
        float stray;        ///< For joining a region of another object.
        float large;        ///< From this share of the photo on, size counts for less.
    };

    DetailEffort(const Weights& weights, float pixels)
        : weights_(weights),
          look_weights_{1, weights.warmth, weights.greenness, weights.roughness},
          per_large_(1 / (weights.large * pixels)) {}

    void unite(Patch& kept, const Patch& gone, const Seam& between) const {
        const float area = kept.area + gone.area, share = gone.area / area;
        // The blended pixels along an edge make a region no less plain.
        const float solid = std::clamp(thickness(kept, gone, between) - 1, 0.0F, 1.0F);
        kept.scatter += gone.scatter + solid * kept.area * share * color_gap(kept, gone);
        for (int i = 0; i < 4; ++i) kept.look[i] += share * (gone.look[i] - kept.look[i]);
        kept.area = area;
        kept.perimeter += gone.perimeter - 2 * between.length;
        kept.vote = tallied(kept.vote, gone.vote);
    }
    static void join(Seam& kept, const Seam& gone) { kept += gone; }

    [[nodiscard]] float cost(const Patch& a, const Patch& b, const Seam& seam) const {
        const Weights& w = weights_;
        const float size = a.area * b.area / (a.area + b.area), per_crack = 1 / seam.length;
        const float slope = seam.slope * per_crack, strength = seam.strength * per_crack;
        const float neck = std::min(w.neck * size * per_crack * per_crack, w.neck_limit);
        const float shape = (w.base + neck) * (slope + 0.02F) / (slope + w.flat);
        const float square = strength * strength, fourth = square * square;
        const float stray = a.vote.object != b.vote.object ? w.stray : 0;
        return size / std::sqrt(1 + size * per_large_) *
               (unlikeness(a, b) + w.sharpness * slope * slope + shape) *
               (1 + w.gate * strength + w.gate_square * square + w.certain * fourth * fourth +
                stray);
    }

private:
    [[nodiscard]] float unlikeness(const Patch& a, const Patch& b) const {
        std::array<float, 4> squares{};
        for (int i = 0; i < 4; ++i) {
            squares[i] = look_weights_[i] * (a.look[i] - b.look[i]) * (a.look[i] - b.look[i]);
        }
        return (squares[0] + squares[2]) + (squares[1] + squares[3]);
    }

    Weights weights_;
    std::array<float, 4> look_weights_;
    float per_large_;
};

}  // namespace leffort
