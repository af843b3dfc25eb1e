#pragma once

#include <cstddef>
#include <vector>

#include "selection/features.hpp"
#include "support/fitted_table.hpp"

// A small network over the pieces and the regions above them. In each round every region sums up
// its pieces, and every piece hears from the regions that hold it, from its neighbours and from the
// pieces that look like it. python/training/selection holds the same network for fitting.
namespace leffort {

struct SelectorWeights {
    static constexpr int width = 48;
    static constexpr int rounds = 3;
    static constexpr int group_inputs = sizeof(GroupFeatures) / sizeof(float);
    static constexpr int piece_inputs = sizeof(PieceFeatures) / sizeof(float);

    struct Round {
        Dense<width + 2 + group_inputs, width> group;
        Dense<width, 1> attention;
        Dense<3 * width + 6, width> piece;
        Dense<width, 1> belief;
    };

    Dense<group_inputs + piece_inputs, width> start;
    Dense<width, 1> belief;
    std::array<Round, rounds> each_round;
    Dense<width, 1> wholeness;
};

inline float chance(float odds) { return 1 / (1 + fast_exp(-odds)); }

struct Verdict {
    std::vector<float> belief;     ///< For each piece, the log-odds that it is part of the object.
    std::vector<float> wholeness;  ///< For each group, higher if it is more likely the object.
};

[[nodiscard]] Verdict judge(const SelectorWeights& weights, const Pieces& pieces,
                            const Measures& measures, const Features& features);

}  // namespace leffort
