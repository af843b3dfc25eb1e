#pragma once

#include "selection/sketch.hpp"

// A small U-net that looks at a sketch. It knows shapes, which the pieces do not, and can cut
// through an atom. python/training/selection holds the same network for fitting.
namespace leffort {

struct TracerWeights {
    static constexpr int inputs = sizeof(Sketch::Cell) / sizeof(float);
    static constexpr int width = 32;
    /// 3x3, with its inputs by row, column and channel.
    using Convolution = Dense<9 * width, width>;

    Dense<9 * inputs, width> stem;
    std::array<Convolution, 2> middle;
    std::array<Convolution, 3> low;
    std::array<Convolution, 2> up;
    Dense<width, 8> head;  ///< A pull and a trust for each of 2x2 cells.
};

/// The log-odds of taking a pixel are `pull + trust` if the proposal takes it, and `pull - trust`
/// if not. So the outline is the tree's own, to the pixel, wherever that deserves trust.
struct Advice {
    float pull;
    float trust;
};

/// For each cell.
[[nodiscard]] std::vector<Advice> advise(const TracerWeights& weights, const Sketch& sketch);

}  // namespace leffort
