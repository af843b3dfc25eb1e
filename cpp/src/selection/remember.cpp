#include "selection/remember.hpp"

#include <algorithm>
#include <cmath>

#include "support/clones.hpp"
#include "support/fast_math.hpp"

namespace leffort {
namespace {

Grid<std::uint8_t> blank_map(const Cues& cues, Appearance::Name name) {
    const auto [stride, channels] = Appearance::layers[name];
    return {cells_covering(cues.width(), stride), cells_covering(cues.height(), stride), channels};
}

LEFFORT_CLONES void keep_strongest(const float* upper, const float* lower, int width,
                                   std::uint8_t* __restrict cells) {
    const auto strongest = [&](std::ptrdiff_t left, std::ptrdiff_t right) {
        const float most =
            std::max(std::max(upper[left], upper[right]), std::max(lower[left], lower[right]));
        return static_cast<std::uint8_t>(static_cast<int>(255 * std::min(most, 1.0F)));
    };
    for (std::ptrdiff_t x = 0; x < width / 2; ++x) cells[x] = strongest(2 * x, 2 * x + 1);
    if (width % 2 == 1) cells[width / 2] = strongest(width - 1, width - 1);
}

Grid<std::uint8_t> strongest_boundaries(const Cues& cues) {
    static_assert(Appearance::layers[Appearance::boundary].stride == 2);
    Grid<std::uint8_t> map = blank_map(cues, Appearance::boundary);
    const Grid<float>& boundary = cues.detected.boundary;
    for (int y = 0; y < map.height(); ++y) {
        keep_strongest(boundary.row(2 * y), boundary.row(std::min(2 * y + 1, cues.height() - 1)),
                       cues.width(), map.row(y));
    }
    return map;
}

/// The mean of each cell's four middle pixels.
Grid<std::uint8_t> colors(const Cues& cues) {
    constexpr int stride = Appearance::layers[Appearance::color].stride;
    Grid<std::uint8_t> map = blank_map(cues, Appearance::color);
    static_assert(stride == Looks::sparse_stride);
    if (cues.stride == stride) {
        for (int channel = 0; channel < 3; ++channel) {
            const std::uint8_t* const means = cues.lab[channel].data();
            std::uint8_t* const cells = map.data() + channel;
            for (std::size_t cell = 0, count = map.size() / 3; cell < count; ++cell) {
                cells[3 * cell] = means[cell];
            }
        }
        return map;
    }
    const auto middle = [](int cell, int side, int length) {
        return std::min(cell * stride + stride / 2 - side, length - 1);
    };
    for (int y = 0; y < map.height(); ++y) {
        for (int channel = 0; channel < 3; ++channel) {
            const std::uint8_t *upper = cues.lab[channel].row(middle(y, 1, cues.height())),
                               *lower = cues.lab[channel].row(middle(y, 0, cues.height()));
            for (int x = 0; x < map.width(); ++x) {
                const int left = middle(x, 1, cues.width()), right = middle(x, 0, cues.width());
                map.row(y)[3 * x + channel] = static_cast<std::uint8_t>(
                    (upper[left] + upper[right] + lower[left] + lower[right] + 2) / 4);
            }
        }
    }
    return map;
}

/// Only distances within each half are used, and on a common scale, so that one selector serves
/// every network.
Grid<std::uint8_t> normalised_embedding(const Cues& cues) {
    constexpr int size = BoundaryCues::embedding_size;
    static_assert(Appearance::layers[Appearance::embedding].channels == size &&
                  Appearance::layers[Appearance::embedding].stride ==
                      BoundaryCues::embedding_stride);
    const Grid<float>& embedding = cues.detected.embedding;
    if (embedding.empty()) return {};
    const std::size_t count = embedding.size() / size;
    std::array<double, size> means{}, squares{};
    for (std::size_t cell = 0; cell < count; ++cell) {
        for (int channel = 0; channel < size; ++channel) {
            const double value = embedding.data()[cell * size + channel];
            means[channel] += value;
            squares[channel] += value * value;
        }
    }
    std::array<double, 2> variances{}, scales{};
    for (int channel = 0; channel < size; ++channel) {
        means[channel] /= static_cast<double>(count);
        variances[2 * channel / size] +=
            squares[channel] / static_cast<double>(count) - means[channel] * means[channel];
    }
    for (const int half : {0, 1})
        scales[half] = Appearance::embedding_unit / std::sqrt(std::max(variances[half], 1e-9));
    Grid<std::uint8_t> map = blank_map(cues, Appearance::embedding);
    for (std::size_t cell = 0; cell < count; ++cell) {
        for (int channel = 0; channel < size; ++channel) {
            const double offset = embedding.data()[cell * size + channel] - means[channel];
            map.data()[cell * size + channel] = static_cast<std::uint8_t>(
                std::clamp(128.5 + scales[2 * channel / size] * offset, 0.0, 255.0));
        }
    }
    return map;
}

Grid<std::uint8_t> supports(const Cues& cues) {
    static_assert(Appearance::layers[Appearance::support].stride == BoundaryCues::support_stride);
    const Grid<float>& support = cues.detected.support;
    if (support.empty()) return {};
    Grid<std::uint8_t> map = blank_map(cues, Appearance::support);
    std::transform(support.data(), support.data() + map.size(), map.data(), [](float chance) {
        return static_cast<std::uint8_t>(255 * std::clamp(chance, 0.0F, 1.0F));
    });
    return map;
}

}  // namespace

std::shared_ptr<const Appearance> remembered(const Cues& cues, Box window) {
    return std::make_shared<const Appearance>(Appearance{
        window,
        cues.width(),
        cues.height(),
        {strongest_boundaries(cues), colors(cues), normalised_embedding(cues), supports(cues)}});
}

}  // namespace leffort
