#pragma once

#include "selection/selector.hpp"

namespace leffort {

/// One prompt, made ready for the selector. It borrows the hierarchy and the marks, which are not
/// empty.
struct Question {
    Question(const Hierarchy& tree, const Marks& prompt)
        : hierarchy(tree),
          marks(prompt),
          pieces(tree, prompt),
          measures(tree, prompt, pieces),
          features(tree, prompt, pieces, measures) {}

    /// The pieces that the selector believes in, corrected so that every mark is honoured.
    [[nodiscard]] Mask answer(const SelectorWeights& weights) const;

    const Hierarchy& hierarchy;
    const Marks& marks;
    Pieces pieces;
    Measures measures;
    Features features;
};

}  // namespace leffort
