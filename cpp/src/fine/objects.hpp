#pragma once

#include <vector>

#include "fine/patches.hpp"
#include "tree/merge_times.hpp"

namespace leffort {

/// The regions of a tree at one level, and the level at which any two of them merge.
class Objects {
public:
    /// Under it the pixels decide.
    static constexpr float level = 0.2F;

    Objects(int atom_count, const std::vector<Merge>& merges);

    /// The object of each of the tree's atoms. They are numbered in the order of their first atoms.
    [[nodiscard]] const std::vector<std::int32_t>& by_atom() const { return by_atom_; }
    [[nodiscard]] int count() const { return count_; }

    /// Makes the strength of each seam that is left the level at which its two sides' objects
    /// merge.
    void write_levels(PatchGraph& graph) const;

private:
    std::vector<std::int32_t> by_atom_;
    int count_;
    MergeTimes times_;
};

}  // namespace leffort
