#pragma once

#include "effort/gated_cost.hpp"
#include "fine/patches.hpp"

namespace leffort {

/// Gives `GatedCost` what the fine levels already know of their regions and seams, and the
/// entropies of a sample of their words. It takes each border for one smooth curve of even
/// strength.
class FragmentEffort {
public:
    struct Region {
        GatedCost::Body body;
        WordHistograms::Region words;  ///< Its area counts samples, and may be 0.
    };
    using Border = Seam;

    FragmentEffort(const GatedCost::Weights& weights, std::size_t pixels, WordHistograms histograms)
        : price_(weights, pixels), histograms_(std::move(histograms)) {}

    /// It still lacks its embedding and its borders.
    [[nodiscard]] static GatedCost::Body body_of(const Patch& patch) {
        // Halved opponent colours would count for too little beside luma.
        const auto sum = [&](int channel, float scale) {
            return scale * patch.look[channel] * patch.area;
        };
        return {{}, {sum(0, 0.4F), sum(1, 1.2F), sum(2, 2)}, patch.area};
    }
    static void introduce(Region& a, Region& b, const Seam& seam) {
        GatedCost::introduce(a.body, b.body, edge_of(seam));
    }

    void unite(Region& kept, const Region& gone, const Seam& between) {
        GatedCost::unite(kept.body, gone.body, edge_of(between));
        histograms_.unite(kept.words, gone.words);
    }
    static void join(Seam& kept, const Seam& gone) { kept += gone; }

    [[nodiscard]] GatedCost::Evidence evidence(const Region& a, const Region& b,
                                               const Seam& seam) const {
        constexpr float per_sample = Looks::sparse_stride * Looks::sparse_stride;
        const bool is_sampled = a.words.area > 0 && b.words.area > 0;
        const EntropyRise rise =
            is_sampled ? histograms_.entropy_rise(a.words, b.words) : EntropyRise{};
        return price_.evidence(a.body, b.body, edge_of(seam),
                               {per_sample * rise.color, per_sample * rise.texture},
                               {static_cast<std::int32_t>(seam.length), 1, 2, 0});
    }
    [[nodiscard]] float cost(const Region& a, const Region& b, const Seam& seam) const {
        return price_(evidence(a, b, seam));
    }

private:
    static GatedCost::Edge edge_of(const Seam& seam) {
        return {seam.length, seam.strength, 0, seam.support, seam.slope};
    }

    GatedCost price_;
    WordHistograms histograms_;
};

}  // namespace leffort
