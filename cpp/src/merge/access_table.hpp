#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "support/fast_math.hpp"

namespace leffort {

/// Pending borders, filed by cost in bins that are swept once upward. A cost's own floating-point
/// bits address its bin, so bins are uniform within each doubling of the cost.
class AccessTable {
public:
    /// The last bin holds `highest_cost` and all above it.
    AccessTable(int precision_bits, float highest_cost)
        : shift_(23 - precision_bits),
          room_(std::max(8, 2048 >> precision_bits)),
          highest_cost_(highest_cost + even_below),
          bins_(bin_of(highest_cost) + 1) {}

    [[nodiscard]] int bin_count() const { return static_cast<int>(bins_.size()); }
    /// Every cost has a bin: one under 0, or NaN, has the first.
    [[nodiscard]] int bin_of(float cost) const {
        cost = cost > 0 ? cost : 0;
        return (bit_cast<std::int32_t>(std::min(cost + even_below, highest_cost_)) -
                bit_cast<std::int32_t>(even_below)) >>
               shift_;
    }
    void file(int bin, std::int32_t border) {
        std::vector<std::int32_t>& borders = bins_[bin];
        if (borders.empty()) borders.reserve(room_);
        borders.push_back(border);
    }
    /// First filed first.
    [[nodiscard]] std::vector<std::int32_t>& operator[](int bin) { return bins_[bin]; }

private:
    /// Under this cost the bins stop narrowing. The order of such merges hardly matters, and a full
    /// bin is swept in raster order, which spares the cache.
    static constexpr float even_below = 0.5F;

    int shift_;
    std::size_t room_;  ///< For a bin that comes into use; wider bins fill further.
    float highest_cost_;
    std::vector<std::vector<std::int32_t>> bins_;
};

}  // namespace leffort
