#pragma once

#include "effort/shared_effort.hpp"

namespace leffort {

/// The paper's merging unit cost: two entropies and regularity over the tracing load.
class PaperEffort : public SharedEffort {
public:
    static constexpr int precision_bits = 5;  ///< Fewer cost quality, and more only cost time.

    /// With all of these at 0 the cost is the mean boundary strength.
    struct Weights {
        float color_entropy;
        float texture_entropy;
        float contrast;
        float end_share;
        float corner_share;
        float flank_discount;  ///< The share of its strength that a crack loses off the crest.
        float speck_area;      ///< A region of this many pixels merges at half the cost.
    };

    PaperEffort(const Cues& cues, std::size_t atom_count, const Weights& weights)
        : SharedEffort(cues, atom_count), weights_(weights) {}

    /// A network's boundaries are several pixels thick, and would become regions of their own.
    Border measure(const Chain& chain) {
        float on_flanks = 0;
        Border border = SharedEffort::measure(chain, [&](Point a, Point b, float strength) {
            const float above_neighbours = std::min(boundary_at(a) - boundary_beyond(a, b),
                                                    boundary_at(b) - boundary_beyond(b, a));
            on_flanks += strength * static_cast<float>(above_neighbours < 0);
        });
        border.strength -= weights_.flank_discount * on_flanks;
        return border;
    }

    [[nodiscard]] float cost(const Region& a, const Region& b, const Border& border) const {
        const Tracing trace = tracing(border);
        const EntropyRise rise = histograms_.entropy_rise(a, b);
        // Entropy counts only as far as there is a boundary; otherwise it splits every sky.
        const float evidence = border.strength / static_cast<float>(trace.length);
        const float entropy =
            weights_.color_entropy * rise.color + weights_.texture_entropy * rise.texture;
        const auto area = static_cast<float>(std::min(a.area, b.area));
        return area / (area + weights_.speck_area) *
               (border.strength + weights_.contrast * border.contrast +
                evidence * zoom_ * entropy) /
               trace.load(weights_.end_share / zoom_, weights_.corner_share);
    }

private:
    [[nodiscard]] float boundary_at(Point pixel) const {
        return cues_.detected.boundary.row(pixel.y)[pixel.x];
    }
    [[nodiscard]] float boundary_beyond(Point from, Point over) const {
        return boundary_at({std::clamp(2 * over.x - from.x, 0, cues_.width() - 1),
                            std::clamp(2 * over.y - from.y, 0, cues_.height() - 1)});
    }

    Weights weights_;
};

}  // namespace leffort
