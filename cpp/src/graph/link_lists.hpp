#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "support/clones.hpp"
#include "support/huge_pages.hpp"

namespace leffort {

/// Many short, growable lists of numbers in one pool. Unlike linked lists, each can be read with no
/// wait between its entries.
class LinkLists {
public:
    struct List {
        std::uint32_t start = 0;
        std::int32_t size = 0;
        std::int32_t capacity = 0;  ///< A power of two.
    };

    explicit LinkLists(std::size_t count) {
        reserve_in_huge_pages(pool_, 2 * count * first_capacity);
        pool_.resize(count * first_capacity);
    }

    /// One of the `count` lists that there are at first.
    static List empty_list(std::size_t index) {
        return {static_cast<std::uint32_t>(index * first_capacity), 0, first_capacity};
    }

    /// Valid until the next `reserve`.
    std::int32_t* operator[](const List& list) { return pool_.data() + list.start; }
    const std::int32_t* operator[](const List& list) const { return pool_.data() + list.start; }

    void reserve(List& list, std::int32_t size) {
        if (size <= list.capacity) return;
        List grown = list;
        while (grown.capacity < size) grown.capacity *= 2;
        std::vector<std::uint32_t>& spare = spares_[lowest_set_bit(grown.capacity)];
        if (spare.empty()) {
            grown.start = static_cast<std::uint32_t>(pool_.size());
            pool_.resize(pool_.size() + grown.capacity);
        } else {
            grown.start = spare.back();
            spare.pop_back();
        }
        std::copy_n((*this)[list], list.size, (*this)[grown]);
        release(list);
        list = grown;
    }
    void append(List& list, std::int32_t value) {
        reserve(list, list.size + 1);
        (*this)[list][list.size++] = value;
    }
    void release(const List& list) {
        if (list.capacity > first_capacity)
            spares_[lowest_set_bit(list.capacity)].push_back(list.start);
    }

private:
    static constexpr std::int32_t first_capacity = 8;

    std::vector<std::int32_t> pool_;
    std::array<std::vector<std::uint32_t>, 32> spares_;  ///< By the logarithm of the capacity.
};

}  // namespace leffort
