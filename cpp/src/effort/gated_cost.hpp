#pragma once

#include <array>

#include "effort/shared_effort.hpp"

namespace leffort {

/// A merging unit cost, description over tracing load, in which a small fitted network weighs each
/// description term by what else is known about the pair. An effort supplies the measurements.
class GatedCost {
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

    /// Of a region.
    struct Body {
        std::array<float, BoundaryCues::embedding_size> embedding{};  ///< Summed over the pixels.
        std::array<float, 3> color{};  ///< Likewise: lightness and two opponent colours.
        float area = 0;
        float perimeter = 0;  ///< Cracks shared with other regions.
        float perimeter_strength = 0;
    };
    /// Of a border, summed over its cracks.
    struct Edge {
        float length;
        float strength;
        float squared_strength;
        float support;
        float contrast;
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

    /// `pixels` is the size of the image in which the measurements are made.
    GatedCost(const Weights& weights, std::size_t pixels)
        : weights_(weights), zoom_(zoom_for(pixels)) {}

    /// Tells two regions of a border between them.
    static void introduce(Body& a, Body& b, const Edge& edge);
    static void unite(Body& kept, const Body& gone, const Edge& between);

    [[nodiscard]] Evidence evidence(const Body& a, const Body& b, const Edge& edge,
                                    EntropyRise rise, const Tracing& trace) const;
    [[nodiscard]] float operator()(const Evidence& pair) const;

private:
    const Weights& weights_;
    float zoom_;
};

}  // namespace leffort
