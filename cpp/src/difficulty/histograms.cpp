#include "difficulty/histograms.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/clones.hpp"

namespace leffort {
namespace {

struct Tap {
    std::ptrdiff_t offset;
    float weight;
};
using Neighbour = std::array<Tap, 4>;

Neighbour neighbour_at(int index, std::ptrdiff_t row_stride) {
    const double angle = index * std::acos(-1.0) / 8;
    const auto snapped = [](double value) { return std::round(value * 1e5) / 1e5; };
    const double x = snapped(2 * std::cos(angle)), y = snapped(-2 * std::sin(angle));
    Neighbour taps{};
    for (int corner = 0; corner < 4; ++corner) {
        const double column = corner % 2 == 0 ? std::floor(x) : std::ceil(x),
                     row = corner < 2 ? std::floor(y) : std::ceil(y);
        taps[corner] = {
            static_cast<std::ptrdiff_t>(row) * row_stride + static_cast<std::ptrdiff_t>(column),
            static_cast<float>((1 - std::abs(x - column)) * (1 - std::abs(y - row)))};
    }
    return taps;
}

/// Interpolating the differences keeps a flat patch exactly level with its centre.
LEFFORT_CLONES void add_bit(const float* centres, int count, Neighbour taps,
                            std::uint32_t* __restrict patterns) {
    for (int x = 0; x < count; ++x) {
        const auto term = [&](int tap) {
            return taps[tap].weight * (centres[x + taps[tap].offset] - centres[x]);
        };
        patterns[x] = 2 * patterns[x] + ((term(0) + term(3)) + (term(1) + term(2)) >= 0);
    }
}

}  // namespace

std::array<std::int64_t, 18> pattern_counts(GridView<std::uint8_t> gray) {
    Grid<float> values(gray.width, gray.height);
    for (int y = 0; y < gray.height; ++y) std::copy_n(gray.row(y), gray.width, values.row(y));
    std::array<Neighbour, 16> neighbours{};
    for (int index = 0; index < 16; ++index) {
        neighbours[index] = neighbour_at(index, values.row_stride());
    }

    std::vector<std::int32_t> seen(1 << 16);
    std::vector<std::uint32_t> patterns(std::max(gray.width - 4, 0));
    for (int y = 2; y < gray.height - 2 && !patterns.empty(); ++y) {
        for (const Neighbour& taps : neighbours) {
            add_bit(values.row(y) + 2, gray.width - 4, taps, patterns.data());
        }
        for (const std::uint32_t pattern : patterns) ++seen[pattern & 0xffffU];
    }
    std::array<std::int64_t, 18> counts{};
    counts[17] = static_cast<std::int64_t>(patterns.size()) * std::max(gray.height - 4, 0);
    for (int ones = 0; ones <= 16; ++ones) {  // A uniform pattern is one run of ones, turned.
        const std::uint32_t run = (1U << ones) - 1;
        for (int turn = 0; turn < (ones % 16 == 0 ? 1 : 16); ++turn) {
            counts[ones] += seen[(run << turn | run >> (16 - turn)) & 0xffffU];
        }
        counts[17] -= counts[ones];
    }
    return counts;
}

LogGradient log_gradient(GridView<std::uint8_t> gray) {
    std::array<double, 256> logs{};
    for (int value = 1; value < 256; ++value) logs[value] = std::log(value);
    LogGradient result;
    double sum = 0, squares = 0;
    for (int y = 0; y + 1 < gray.height; ++y) {
        const std::uint8_t *row = gray.row(y), *below = gray.row(y + 1);
        for (int x = 0; x + 1 < gray.width; ++x) {
            const double gradient = logs[row[x + 1]] + logs[below[x]] - 2 * logs[row[x]];
            sum += gradient;
            squares += gradient * gradient;
            if (const double bin = 10 * gradient + 80.5; bin >= 0 && bin < 161) {
                ++result.counts[static_cast<int>(bin)];
            }
        }
    }
    const double count = std::max(1.0, (gray.width - 1.0) * (gray.height - 1.0));
    result.mean = sum / count;
    result.variance = squares / count - result.mean * result.mean;
    return result;
}

}  // namespace leffort
