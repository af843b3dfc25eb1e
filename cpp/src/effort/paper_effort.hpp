#pragma once

#include "effort/shared_effort.hpp"

namespace leffort {

/// The paper's merging unit cost: two entropies and regularity over the tracing load.
class PaperEffort : public SharedEffort {
public:
    /// With all of these at 0 the cost is the mean boundary strength.
    struct Weights {
        float color_entropy;
        float texture_entropy;
        float contrast;
        float end_share;
        float corner_share;
    };

    PaperEffort(const Cues& cues, std::size_t atom_count, const Weights& weights)
        : SharedEffort(cues, atom_count), weights_(weights) {}

    [[nodiscard]] float cost(const Region& a, const Region& b, const Border& border) const {
        const Tracing trace = tracing(border);
        const EntropyRise rise = histograms_.entropy_rise(a, b);
        // Entropy counts only as far as there is a boundary; otherwise it splits every sky.
        const float evidence = border.strength / static_cast<float>(trace.length);
        const float entropy = weights_.color_entropy * rise.color + weights_.texture_entropy * rise.texture;
        return (border.strength + weights_.contrast * border.contrast + evidence * zoom_ * entropy) /
               trace.load(weights_.end_share / zoom_, weights_.corner_share);
    }

private:
    Weights weights_;
};

}  // namespace leffort
