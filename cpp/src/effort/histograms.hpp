#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cues/color.hpp"
#include "cues/texture.hpp"
#include "support/clones.hpp"
#include "support/fast_math.hpp"

namespace leffort {

/// In nats, for the whole of both regions.
struct EntropyRise {
    float color;
    float texture;
};

/// How often each region uses each colour and texture word.
class WordHistograms {
public:
    static constexpr int word_count = color_word_count + texture_word_count;
    static_assert(word_count == 64, "a region marks its words in one 64-bit set");

    struct Region {
        std::uint64_t words = 0;  ///< A bit for each word in use, colours first.
        std::int32_t area = 0;
        std::int32_t slot = 0;  ///< Single pixels share slot 0, whose counts are all 1.
    };

    explicit WordHistograms(std::size_t expected_slots);

    /// Adds a run of pixels to a region that has `final_area` of them in all.
    void add(Region& region, std::int64_t final_area, const std::uint8_t* colors,
             const std::uint8_t* textures, int count);
    void unite(Region& kept, const Region& gone);

    /// The effort n ln n - sum(h ln h) of the union, less that of the parts. Words that only one
    /// region uses cancel out.
    [[nodiscard]] EntropyRise entropy_rise(const Region& a, const Region& b) const {
        const Counts& first = counts_[a.slot];
        const Counts& second = counts_[b.slot];
        const float whole = mixing(a.area, b.area);
        const auto rise = [&](std::uint64_t shared) {
            float sum = 0;
            for (; shared != 0; shared &= shared - 1) {
                const int word = lowest_set_bit(shared);
                sum += mixing(first[word], second[word]);
            }
            return std::max(whole - sum, 0.0F);
        };
        constexpr std::uint64_t colors = (std::uint64_t{1} << color_word_count) - 1;
        return {rise(a.words & b.words & colors), rise(a.words & b.words & ~colors)};
    }

private:
    using Counts = std::array<std::int32_t, word_count>;
    static constexpr int tabulated = 2048;

    /// (a + b) ln (a + b) - a ln a - b ln b
    [[nodiscard]] float mixing(std::int32_t a, std::int32_t b) const {
        if (a + b < tabulated) return n_log_n_[a + b] - (n_log_n_[a] + n_log_n_[b]);
        const auto x = static_cast<float>(a), y = static_cast<float>(b);
        return x * fast_log(1 + y / x) + y * fast_log(1 + x / y);  // Large terms never cancel.
    }

    std::int32_t new_slot();

    std::vector<Counts> counts_;
    std::vector<std::int32_t> free_slots_;
    std::array<float, tabulated> n_log_n_{};
};

}  // namespace leffort
