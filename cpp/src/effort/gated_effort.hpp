#pragma once

#include <array>

#include "effort/shared_effort.hpp"

namespace leffort {

/// A merging unit cost, description over tracing load, in which a small fitted network weighs each
/// description term by what else is known about the pair.
class GatedEffort : public SharedEffort {
public:
    static constexpr int feature_count = 16;
    static constexpr int hidden_count = 24;
    static constexpr int term_count = 5;

    /// The end and corner shares of the load; the hidden layer's biases and its weights by feature;
    /// the terms' biases and their weights by hidden unit.
    using Weights =
        std::array<float, 2 + (1 + feature_count) * hidden_count + (1 + hidden_count) * term_count>;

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
        std::array<float, feature_count>
            features;  ///< Positive; the network sees their logarithms.
        /// Boundary and colour regularity, colour and texture entropy, and the embedding's gap.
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
    std::array<std::array<float, 8>, 1 + hidden_count> output_layer_{};  ///< Padded to a vector.
};

}  // namespace leffort
