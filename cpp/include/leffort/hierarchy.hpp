#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "leffort/image.hpp"

namespace leffort {

/// Joins the regions that hold two touching atoms.
struct Merge {
    std::int32_t first_atom;
    std::int32_t second_atom;
    float cost;   ///< The price of tracing at which the merge happens. Never falls.
    float level;  ///< The cost on a scale, above 0 and up to 1, that photos share. Never falls.
};

struct Appearance;
struct Nodes;

/// Nested segmentations of one image. Immutable, so threads may share it.
/// Every region of every cut is 4-connected. A bad argument throws std::invalid_argument.
class Hierarchy {
public:
    /// For the library's own use: `segment` and `load` are the checked ways to get one.
    Hierarchy(RunImage atoms, std::vector<Merge> merges, double default_level);

    [[nodiscard]] int width() const { return atoms_.width; }
    [[nodiscard]] int height() const { return atoms_.height; }
    /// The finest regions, numbered from 1 in raster order.
    [[nodiscard]] const RunImage& atoms() const { return atoms_; }
    [[nodiscard]] int atom_count() const { return atoms_.label_count; }
    /// The parts of the mask that do not touch, and so never merge; 1 without a mask.
    [[nodiscard]] int island_count() const {
        return atom_count() - static_cast<int>(merges_.size());
    }
    /// In the order in which they happen.
    [[nodiscard]] const std::vector<Merge>& merges() const { return merges_; }
    /// The recommended level.
    [[nodiscard]] double default_level() const { return default_level_; }

    [[nodiscard]] Labels cut() const { return cut_at_level(default_level_); }
    /// Applies the merges up to `level`, from 0 to 1. A region under `min_area` pixels then joins
    /// a neighbour, unless it is a whole island; such cuts need not nest.
    [[nodiscard]] Labels cut_at_level(double level, std::int64_t min_area = 0) const;
    /// The same, for the merges that cost at most `cost`.
    [[nodiscard]] Labels cut_at_cost(double cost, std::int64_t min_area = 0) const;
    /// Exactly `count` regions, from the number of islands to the number of pixels in the mask.
    /// Past the number of atoms the largest region is halved, again and again.
    [[nodiscard]] Labels cut_to_count(std::int64_t count) const;

    /// The tree's nodes are the atoms (label - 1) and then the merges. A root is its own parent.
    [[nodiscard]] std::vector<std::int32_t> parents() const;
    /// The pixels in each atom, indexed by label; entry 0 counts those outside the mask.
    [[nodiscard]] std::vector<std::int64_t> atom_areas() const;

    /// These three are for the library's own use, in selecting. The appearance may be null.
    [[nodiscard]] Hierarchy with(std::shared_ptr<const Appearance> appearance) &&;
    [[nodiscard]] const Appearance* appearance() const { return appearance_.get(); }
    /// Made on first use.
    [[nodiscard]] const Nodes& nodes() const;

private:
    struct LazyNodes;
    /// Merge number `step` hands the region whose first atom this is to an earlier atom.
    struct Absorption {
        std::int32_t step;
        std::int32_t into;
    };

    [[nodiscard]] Labels cut_after(std::size_t steps, std::int64_t min_area) const;

    RunImage atoms_;
    std::vector<Merge> merges_;
    std::vector<Absorption> absorptions_;
    double default_level_;
    std::shared_ptr<const Appearance> appearance_;
    std::shared_ptr<LazyNodes> nodes_;
};

}  // namespace leffort
