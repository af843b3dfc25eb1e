#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "selection/turn.hpp"
#include "tree/nodes.hpp"

namespace leffort {

/// The top of the tree, opened where the marks point: small pieces near them and large ones far
/// away. Its size does not depend on the photo's, and so neither does the selector's work.
struct Pieces {
    static constexpr int most = 128;
    /// A correction needs detail only round its askers.
    static constexpr int most_to_correct = 64;

    struct Group {
        std::int32_t node;  ///< In `Nodes`.
        int parent;         ///< -1 for the root.
        int first_piece;
        int end_piece;
        std::array<int, 3> marks;  ///< How many of each kind it holds.
    };

    Pieces(const Hierarchy& hierarchy, const Turn& turn);

    /// The first run of a row of the image. The row below the last gives the end.
    [[nodiscard]] const RunImage::Run* row(int y) const {
        return image.runs.data() + row_starts[y];
    }

    /// For each atom's label, its piece + 1; 0 for the label 0.
    std::vector<std::uint8_t> of_atom;
    /// The pieces first, and then the regions that they make up, each after its two parts.
    std::vector<Group> groups;
    int count = 0;
    RunImage image;  ///< Piece i has the label i + 1.
    std::vector<std::size_t> row_starts;
};

}  // namespace leffort
