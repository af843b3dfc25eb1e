#pragma once

#include <vector>

#include "selection/measures.hpp"
#include "selection/units.hpp"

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
    float border_support;
    float
        open_to_add;  ///< The share that a correction may add; this and the next two are 0 before.
    float open_to_remove;
    float askers_wish;  ///< 1 if it holds a positive asker, and -1 for a negative one.
};

/// How near a piece is to the marks of one kind, from 0 to about 1.
struct Nearness {
    float distance;
    float joint_level;  ///< At which it would merge with a mark.
    /// By the least sum over the borders to cross: of their strengths, and of their supports.
    std::array<float, 2> path;
    std::array<float, 3> likeness;  ///< As in `Features`.
};

/// Of a piece alone. Each balance runs from -1 at a negative mark to 1 at a positive one.
struct PieceFeatures {
    /// By kind. That to the askers has their wish as its sign.
    std::array<Nearness, 3> nearness;
    std::array<float, 2> log_marks;
    float distance_balance;
    std::array<float, 2> path_balance;
    float openness;  ///< Of its outline.
    float has_embedding;
    float wish;  ///< 1 to add, -1 to remove, and 0 for the first answer.
    float is_nested;
    float log_depth;
    float within_depth;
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

    Features(const Hierarchy& hierarchy, const Turn& turn, const Pieces& pieces,
             const Measures& measures);

    std::vector<GroupFeatures> groups;
    std::vector<PieceFeatures> pieces;
    std::vector<Link> links;
    /// Between each two pieces, from 0 to 1: by colour, and by each half of the embedding.
    std::array<std::vector<Units<Pieces::most>>, 3> likeness;
};

}  // namespace leffort
