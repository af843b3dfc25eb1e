#pragma once

#include "selection/selector.hpp"

namespace leffort {

/// One turn, made ready for the selector. It borrows the hierarchy and the turn.
struct Question {
    Question(const Hierarchy& tree, const Turn& asked)
        : hierarchy(tree),
          turn(asked),
          pieces(tree, asked),
          measures(tree, asked, pieces),
          features(tree, asked, pieces, measures) {}

    const Hierarchy& hierarchy;
    const Turn& turn;
    Pieces pieces;
    Measures measures;
    Features features;
};

}  // namespace leffort
