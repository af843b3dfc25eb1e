#include "selection/planes.hpp"

#include <cstring>
#include <utility>

#include "selection/sampler.hpp"
#include "support/clones.hpp"

namespace leffort {
namespace {

constexpr int side = Sketch::side;

template <int size>
void resample(const Appearance* appearance, Appearance::Name name, float unit, Box window,
              Plane* planes) {
    if (!Sampler::exists(appearance, name)) {
        for (int channel = 0; channel < size; ++channel) planes[channel].fill(0);
        return;
    }
    const Sampler sampler(*appearance, name);
    std::array<Sampler::Between, side> columns{};
    for (int x = 0; x < side; ++x)
        columns[x] = sampler.columns_at(cell_middle(x, window.left, window.width()));
    // Each row of the map is stretched once, however many rows of cells it serves.
    using Row = std::array<Units<side>, size>;
    std::array<Row, 2> stretched;
    std::array<int, 2> held{-1, -1};
    Units<side> shares;
    for (int x = 0; x < side; ++x) shares[x] = columns[x].share;
    const auto row_of = [&](int y) -> const Row& {
        Row& row = stretched[y % 2];
        if (std::exchange(held[y % 2], y) == y) return row;
        const std::uint8_t* values = sampler.map().row(y);
        // Gathered first, so that the arithmetic vectorises.
        constexpr int step = size == 3 ? 4 : size;  // A power of two.
        std::array<std::uint8_t, side * step> left{}, right{};
        for (int x = 0; x < side; ++x) {
            std::memcpy(&left[x * step], values + columns[x].first * size, size);
            std::memcpy(&right[x * step], values + columns[x].second * size, size);
        }
        for (int x = 0; x < side; ++x) {
            for (int channel = 0; channel < size; ++channel) {
                const float a = left[x * step + channel], b = right[x * step + channel];
                row[channel][x] = (a + shares[x] * (b - a)) * (1 / unit);
            }
        }
        return row;
    };
    for (int y = 0; y < side; ++y) {
        const auto [first, second, share] =
            sampler.rows_at(cell_middle(y, window.top, window.height()));
        const Row &upper = row_of(first), &lower = row_of(second);
        for (int channel = 0; channel < size; ++channel) {
            for (int x = 0; x < side; ++x) {
                planes[channel][y * side + x] =
                    upper[channel][x] + share * (lower[channel][x] - upper[channel][x]);
            }
        }
    }
}

LEFFORT_CLONES void resample_all(const Appearance* appearance, Box window, Planes& planes) {
    resample<1>(appearance, Appearance::boundary, 127, window, &planes.boundary);
    resample<1>(appearance, Appearance::support, 127, window, &planes.support);
    resample<Measures::color_size>(appearance, Appearance::color, Measures::color_step, window,
                                   planes.colors.data());
    resample<Measures::embedding_size>(appearance, Appearance::embedding, Measures::embedding_step,
                                       window, planes.embeddings.data());
}

}  // namespace

void draw_maps(const Appearance* appearance, Box window, Planes& planes) {
    resample_all(appearance, window, planes);
}

}  // namespace leffort
