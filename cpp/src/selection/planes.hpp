#pragma once

#include "selection/sketch.hpp"
#include "selection/units.hpp"

namespace leffort {

/// One value for each cell of a sketch.
using Plane = Units<Sketch::side * Sketch::side>;

/// What a sketch's cells are made from, laid out for vector code.
struct Planes {
    Plane taken_share, odds, open_share, in_box;
    Plane own_marks, rival_marks, near_askers;
    Plane boundary, support;
    std::array<Plane, Measures::color_size> colors;
    std::array<Plane, Measures::embedding_size> embeddings;
    /// How far a cell counts for the askers' side of the sketch, and for the other.
    Plane own_side, other_side;
};

/// The middle of a cell, along a window's side that starts at `first`.
inline float cell_middle(int cell, int first, int length) {
    return static_cast<float>(first) +
           (static_cast<float>(cell) + 0.5F) * static_cast<float>(length) / Sketch::side;
}

/// Fills the planes of the appearance's maps, with 0 for those that it lacks.
void draw_maps(const Appearance* appearance, Box window, Planes& planes);

}  // namespace leffort
