#pragma once

#include <array>
#include <vector>

#include "selection/pieces.hpp"
#include "tree/appearance.hpp"

namespace leffort {

/// What the pixels say about each piece.
struct Measures {
    struct Shape {
        float area = 0;
        float in_box = 0;  ///< Pixels inside the prompt's box; all of them without one.
        float open = 0;    ///< Pixels that the turn may change.
        float x_sum = 0;
        float y_sum = 0;
        float on_frame = 0;      ///< Pixel sides on the image's frame or the mask's outline.
        float border = 0;        ///< Pixel sides shared with others.
        float strength_sum = 0;  ///< Over those.
        float support_sum = 0;
    };
    struct Border {
        int first;
        int second;
        float length;
        float strength;  ///< The mean of the boundary map, or the level without one.
        float support;   ///< The same for the support map.
        int joint;       ///< The smallest group that holds both.
    };
    static constexpr int color_size = 3, embedding_size = 16;
    /// A clear difference, in the maps' bytes.
    static constexpr float color_step = 12, embedding_step = Appearance::embedding_unit / 2;

    Measures(const Hierarchy& hierarchy, const Turn& turn, const Pieces& pieces);

    std::vector<Shape> shapes;  ///< For each group.
    std::vector<Border> borders;
    /// A row for each piece, scaled so that a distance of 1 is a clear difference. All 0 if the
    /// hierarchy has none.
    std::vector<float> colors;
    std::vector<float> embeddings;
};

}  // namespace leffort
