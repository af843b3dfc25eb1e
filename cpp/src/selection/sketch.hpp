#pragma once

#include "selection/proposal.hpp"

namespace leffort {

/// A small picture of a proposal and its surroundings, from which its outline is redrawn.
struct Sketch {
    static constexpr int side = 48;          ///< In cells, which need not be square.
    static constexpr int points = 2 * side;  ///< The regions are sampled this finely.

    /// Each is roughly from -1 to 1. A *leaning* is positive if the cell looks more like the
    /// askers' side of the sketch than like the other.
    struct Cell {
        float taken_share;
        float odds;
        float open_share;
        float within_depth;  ///< Of the askers.
        float own_mark;      ///< 1 on a mark of the askers' kind, and 0 a few cells away.
        float rival_mark;
        float boundary;
        float support;
        float lightness;
        float askers_color;  ///< How like it.
        float color_leaning;
        float part_leaning;    ///< By the embedding's first half,
        float object_leaning;  ///< and by its second.
        float wish;            ///< 1 to add, -1 to remove, and 0 for the first answer.
        float log_cell_size;
        float in_box;  ///< 1 inside, -1 outside, and 0 without a box.
    };

    Sketch(const Question& question, const Proposal& proposal);

    /// The pixels under the points.
    [[nodiscard]] std::array<int, points> columns() const;
    [[nodiscard]] std::array<int, points> rows() const;

    Box window;
    float zoom;  ///< The image's pixels along one of the working image's.
    std::vector<Cell> cells;
};

}  // namespace leffort
