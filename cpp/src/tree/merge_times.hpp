#pragma once

#include <cstdint>
#include <vector>

#include "leffort/hierarchy.hpp"

namespace leffort {

/// Tells when two atoms come into one region, in logarithmic time.
class MergeTimes {
public:
    MergeTimes(int atom_count, const std::vector<Merge>& merges);
    explicit MergeTimes(const Hierarchy& hierarchy)
        : MergeTimes(hierarchy.atom_count(), hierarchy.merges()) {}

    /// The index of that merge; -1 for one atom, and the number of merges if there is none.
    [[nodiscard]] std::int32_t step(std::int32_t a, std::int32_t b) const;
    /// Its level; 0 for one atom, and 1 if there is none.
    [[nodiscard]] float level(std::int32_t a, std::int32_t b) const {
        return levels_[step(a, b) + 1];
    }

private:
    // Union by size with no path compression: steps rise toward a root, and paths stay short.
    std::vector<std::int32_t> parents_;
    std::vector<std::int32_t> steps_;
    std::vector<float> levels_;
    std::int32_t never_;
};

}  // namespace leffort
