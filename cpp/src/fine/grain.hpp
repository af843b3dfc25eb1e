#pragma once

#include <initializer_list>

namespace leffort {

/// How small the basins are. Contrasts are in gray levels.
struct Grain {
    static constexpr float highest_ridge = 64;  ///< It overtops every wall.

    float wall_floor;    ///< A sharp edge is a wall as far as it exceeds this contrast
    float wall_share;    ///< and this share of the texture round it.
    float dam_floor;     ///< No pixel drains across a larger step than this,
    float dam_share;     ///< plus this share of its own slope,
    float dam_texture;   ///< plus this share of the texture round it,
    float dam_boundary;  ///< less this share of the total, times the boundary's strength,
    float dam_most;      ///< but no more than this share.
    float ridge;         ///< The height of a certain boundary, on a map of the photo's own size.
    float ridge_floor;   ///< A boundary is a ridge as far as it exceeds this strength.
    float sideways;      ///< The preference for draining along the row, which saves time.
    float steepest;      ///< The most that steepness counts for, against likeness of colour.
    float cell;          ///< Flat areas fall into squares of this side.
    float least_area;    ///< Where basins are smaller than this on average, the grain is coarsened.
    float budget;  ///< The share of `within_budget`'s basins that a smooth photo is brought up to.

    /// With fewer walls and dams if the factor is over 1, and more if it is under.
    [[nodiscard]] Grain coarsened(float factor) const {
        Grain grain = *this;
        for (float* limit : {&grain.wall_floor, &grain.wall_share, &grain.dam_floor,
                             &grain.dam_share, &grain.dam_texture}) {
            *limit *= factor;
        }
        return grain;
    }
};

}  // namespace leffort
