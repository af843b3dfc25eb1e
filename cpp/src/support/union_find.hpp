#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace leffort {

/// Disjoint sets whose root is always their lowest member, so roots come in raster order.
class UnionFind {
public:
    explicit UnionFind(std::size_t count) : parents_(count) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    std::int32_t find(std::int32_t member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    /// Returns the root that stays and the one that goes; they are equal if the sets were one.
    std::pair<std::int32_t, std::int32_t> unite(std::int32_t a, std::int32_t b) {
        a = find(a);
        b = find(b);
        if (b < a) std::swap(a, b);
        parents_[b] = a;
        return {a, b};
    }

    /// Numbers the sets from 0 in the order of their roots, and gives each member's number.
    [[nodiscard]] std::vector<std::int32_t> numbered() const {
        std::vector<std::int32_t> numbers(parents_.size());
        std::int32_t count = 0;
        for (std::int32_t member = 0; member < static_cast<std::int32_t>(parents_.size());
             ++member) {
            numbers[member] = parents_[member] == member ? count++ : numbers[parents_[member]];
        }
        return numbers;
    }

private:
    std::vector<std::int32_t> parents_;
};

}  // namespace leffort
