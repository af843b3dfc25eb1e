#include "effort/histograms.hpp"

#include "support/huge_pages.hpp"

namespace leffort {

WordHistograms::WordHistograms(std::size_t expected_slots) {
    reserve_in_huge_pages(counts_, expected_slots + 1);
    counts_.emplace_back().fill(1);
    for (int n = 1; n < tabulated; ++n) {
        n_log_n_[n] = static_cast<float>(n) * fast_log(static_cast<float>(n));
    }
}

void WordHistograms::add(Region& region, std::int64_t final_area, const std::uint8_t* colors,
                         const std::uint8_t* textures, int count) {
    std::uint64_t words = region.words;
    if (final_area == 1) {
        words = std::uint64_t{1} << colors[0] | std::uint64_t{1}
                                                    << (color_word_count + textures[0]);
    } else {
        if (region.slot == 0) region.slot = new_slot();
        Counts& counts = counts_[region.slot];
        for (int i = 0; i < count; ++i) {
            ++counts[colors[i]];
            ++counts[color_word_count + textures[i]];
        }
        if (region.area + count == final_area) {
            for (int word = 0; word < word_count; ++word) {
                words |= std::uint64_t{counts[word] != 0} << word;
            }
        }
    }
    region.words = words;
    region.area += count;
}

void WordHistograms::unite(Region& kept, const Region& gone) {
    const bool kept_is_larger = kept.area >= gone.area;
    const Region larger = kept_is_larger ? kept : gone;
    const Region smaller = kept_is_larger ? gone : kept;
    kept = {larger.words | smaller.words, larger.area + smaller.area,
            larger.slot == 0 ? new_slot() : larger.slot};
    const auto add_counts = [&](const Region& part) {
        for (std::uint64_t words = part.words; words != 0; words &= words - 1) {
            const int word = lowest_set_bit(words);
            counts_[kept.slot][word] += counts_[part.slot][word];
        }
    };
    if (larger.slot == 0) add_counts(larger);
    add_counts(smaller);
    if (smaller.slot != 0) free_slots_.push_back(smaller.slot);
}

std::int32_t WordHistograms::new_slot() {
    if (free_slots_.empty()) {
        counts_.emplace_back();
        return static_cast<std::int32_t>(counts_.size()) - 1;
    }
    const std::int32_t slot = free_slots_.back();
    free_slots_.pop_back();
    counts_[slot].fill(0);
    return slot;
}

}  // namespace leffort
