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
    explicit AccessTable(int precision_bits)
        : shift_(23 - precision_bits), bins_(bin_of(highest_cost) + 1) {}

    [[nodiscard]] int bin_count() const { return static_cast<int>(bins_.size()); }
    [[nodiscard]] int bin_of(float cost) const {
        return (bit_cast<std::int32_t>(std::clamp(cost, lowest_cost, highest_cost)) -
                bit_cast<std::int32_t>(lowest_cost)) >>
               shift_;
    }
    void file(int bin, std::int32_t border) {
        std::vector<std::int32_t>& borders = bins_[bin];
        if (borders.empty()) borders.reserve(8);
        borders.push_back(border);
    }
    /// Empties a bin, first filed first.
    [[nodiscard]] std::vector<std::int32_t> take(int bin) { return std::move(bins_[bin]); }

private:
    static constexpr float lowest_cost = 1.0F / (1 << 14);
    static constexpr float highest_cost = 1 << 14;

    int shift_;
    std::vector<std::vector<std::int32_t>> bins_;
};

}  // namespace leffort
