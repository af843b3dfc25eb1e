#pragma once

#include <vector>

#include "selection/measures.hpp"

namespace leffort {

/// Of a piece, or of a region that pieces make up. Each is roughly from -1 to 1.
struct GroupFeatures {
    float log_area;  ///< As a share of the image.
    float level;
    float parents_level;
    float log_rank;  ///< Counting merges from the top.
    float parents_log_rank;
    float share_of_parent;
    float fill;  ///< Of its own box.
    float log_aspect;
    float on_frame;  ///< As a share of its outline.
    float raggedness;
    float border_strength;
    float height_in_image;
    float has_positive;
    float share_of_positives;
    float has_negative;
    float share_of_negatives;
    float click_offset;  ///< From its centroid to the nearest positive mark, by its own size.
    float share_in_box;  ///< This and the next five are 0 without a box.
    float share_of_box;
    float box_overlap;  ///< Of its own box with the prompt's.
    float box_across;   ///< From the box's middle to its centroid; 1 on the box's side.
    float box_down;
    float box_sides;  ///< How well its own box's sides lie on the prompt's.
    float has_box;
};

/// Of a piece alone. Pairs are to the nearest positive and the nearest negative mark, and each
/// balance runs from -1 at a negative one to 1 at a positive one.
struct PieceFeatures {
    std::array<float, 2> log_marks;
    std::array<float, 2> distance;
    std::array<float, 2> joint_level;  ///< At which it would merge with a mark.
    std::array<float, 2> path;         ///< The least sum of the strengths of borders to cross.
    std::array<float, 2> color_likeness;
    std::array<float, 2> embedding_likeness;
    float distance_balance;
    float path_balance;
    float openness;  ///< Of its outline.
    float has_embedding;
};

/// All that the selector sees.
struct Features {
    /// How much one piece listens to a neighbour.
    struct Link {
        int from;
        int to;
        float share;       ///< Of the outline of `to`.
        float open_share;  ///< Less where the border is strong.
    };

    Features(const Hierarchy& hierarchy, const Marks& marks, const Pieces& pieces,
             const Measures& measures);

    std::vector<GroupFeatures> groups;
    std::vector<PieceFeatures> pieces;
    std::vector<Link> links;
    /// Between each two pieces, from 0 to 1: by colour, and by embedding.
    std::array<std::vector<float>, 2> likeness;
};

}  // namespace leffort
