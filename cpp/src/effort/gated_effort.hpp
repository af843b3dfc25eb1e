#pragma once

#include <array>

#include "effort/shared_effort.hpp"

namespace leffort {

/// A merging unit cost, description over tracing load, in which a small fitted network weighs each
/// description term by what else is known about the pair.
class GatedEffort : public SharedEffort {
public:
    /// Model files and training know the features and terms by these names, in `evidence`'s order.
    static constexpr std::array feature_names{"strength",
                                              "weakness",
                                              "strength_variance",
                                              "support",
                                              "contrast",
                                              "lightness_gap",
                                              "chroma_gap",
                                              "color_entropy",
                                              "texture_entropy",
                                              "embedding_gap",
                                              "small_area",
                                              "large_area",
                                              "length",
                                              "share_of_outline",
                                              "small_outline_strength",
                                              "large_outline_strength"};
    static constexpr std::array term_names{"strength", "contrast", "color_entropy",
                                           "texture_entropy", "embedding_gap"};
    static constexpr int feature_count = feature_names.size();
    static constexpr int term_count = term_names.size();
    static constexpr int hidden_count = 24;

    using Units = std::array<float, hidden_count>;
    using Gates = std::array<float, 8>;  ///< One for each term, padded to a vector.
    struct Weights {
        float end_share;
        float corner_share;
        Units hidden_biases;
        std::array<Units, feature_count> by_feature;
        Gates term_biases;
        std::array<Gates, hidden_count> by_unit;
    };

    struct Region : SharedEffort::Region {
        std::array<float, BoundaryCues::embedding_size> embedding{};  ///< Summed over the pixels.
        std::array<float, 3> lab{};                                   ///< Likewise.
        float perimeter = 0;  ///< Cracks shared with other regions.
        float perimeter_strength = 0;
    };
    struct Border : SharedEffort::Border {
        float length = 0;
        float support = 0;
        float squared_strength = 0;
    };
    /// All that the cost depends on.
    struct Evidence {
        /// Positive; the network sees their logarithms.
        std::array<float, feature_count> features;
        std::array<float, term_count> terms;
        float length;
        float ends;  ///< The load of ends and curves by Table 1.
        float corners;
    };

    GatedEffort(const Cues& cues, std::size_t atom_count, const Weights& weights);

    void add_run(Region& region, std::int64_t final_area, int y, int x, int end_x);
    Border measure(const Chain& chain);
    static void introduce(Region& a, Region& b, const Border& border);

    void unite(Region& kept, const Region& gone, const Border& between);
    void join(Border& kept, const Border& gone);

    [[nodiscard]] Evidence evidence(const Region& a, const Region& b, const Border& border) const;
    [[nodiscard]] float cost(const Region& a, const Region& b, const Border& border) const;

private:
    const Weights& weights_;
};

}  // namespace leffort
