#include "difficulty/rehearsal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "difficulty/filters.hpp"
#include "scale/working_size.hpp"
#include "support/clones.hpp"

namespace leffort {
namespace {

constexpr int bins = 5;    // For each of L, a and b.
constexpr int lanes = 16;  // All the bins, and one spare that fills a vector.
using Shares = std::array<float, lanes>;
using BinTables = std::array<std::array<Shares, 256>, 3>;

/// Linear light has this many steps, as in the features that stored models were fitted on.
constexpr int light_steps = 8 * 255;

struct LabTables {
    std::array<int, 256> light{};
    std::array<float, light_steps + 1> lightness{};

    LabTables() {
        for (int value = 0; value < 256; ++value) {
            const double v = value / 255.0;
            const double linear = v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
            light[value] = static_cast<int>(std::lround(light_steps * linear));
        }
        for (int step = 0; step <= light_steps; ++step) {
            const double t = 1.0 * step / light_steps;
            lightness[step] =
                static_cast<float>(t < 216.0 / 24389 ? t * 841 / 108 + 16.0 / 116 : std::cbrt(t));
        }
    }
};

/// CIELAB with L scaled to 255, and 128 added to a and b.
RgbImage lab_bytes(const RgbImage& image) {
    static const LabTables tables;
    // From sRGB's primaries to X, Y and Z as shares of D65 white's, in 4096ths.
    constexpr int mix[3][3] = {{1777, 1541, 778}, {871, 2929, 296}, {73, 448, 3575}};
    RgbImage result(image.width(), image.height(), 3);
    for (std::size_t i = 0; i < image.size(); i += 3) {
        const std::uint8_t* rgb = image.data() + i;
        float f[3];
        for (int axis = 0; axis < 3; ++axis) {
            int sum = 2048;
            for (int c = 0; c < 3; ++c) sum += mix[axis][c] * tables.light[rgb[c]];
            f[axis] = tables.lightness[sum / 4096];
        }
        std::uint8_t* lab = result.data() + i;
        lab[0] = static_cast<std::uint8_t>(296 * f[1] - 40.3F);  // Each has a half for rounding.
        lab[1] = static_cast<std::uint8_t>(500 * (f[0] - f[1]) + 128.5F);
        lab[2] = static_cast<std::uint8_t>(200 * (f[1] - f[2]) + 128.5F);
    }
    return result;
}

/// For each channel and byte value, its shares of the bins.
BinTables soft_bins() {
    constexpr float lowest[] = {0, 96, 96}, highest[] = {255, 176, 176};
    BinTables tables{};
    for (int c = 0; c < 3; ++c) {
        for (int value = 0; value < 256; ++value) {
            const float along = (static_cast<float>(value) - lowest[c]) / (highest[c] - lowest[c]);
            for (int bin = 0; bin < bins; ++bin) {
                const float away = (bins - 1) * std::clamp(along, 0.0F, 1.0F) - bin;
                tables[c][value][c * bins + bin] = std::max(1 - std::abs(away), 0.0F);
            }
        }
    }
    return tables;
}

LEFFORT_CLONES void spread_over_bins(const std::uint8_t* lab, int width, const BinTables& tables,
                                     float* __restrict shares) {
    for (int x = 0; x < width; ++x, lab += 3, shares += lanes) {
        const Shares &l = tables[0][lab[0]], &a = tables[1][lab[1]], &b = tables[2][lab[2]];
#pragma GCC unroll 1  // Unrolled, it would not be vectorised.
        for (int lane = 0; lane < lanes; ++lane) shares[lane] = l[lane] + a[lane] + b[lane];
    }
}

LEFFORT_CLONES void take_roots(const float* shares, int count, float* __restrict roots) {
    for (int i = 0; i < count; ++i) roots[i] = std::sqrt(shares[i] + 0.1F);
}

/// Square roots, so that distances between them are Hellinger's.
Grid<float> local_histograms(const RgbImage& lab) {
    static const auto tables = soft_bins();
    const Taps across = pyramid_down_taps(lab.width()), down = pyramid_down_taps(lab.height());
    Grid<float> local(across.outputs, down.outputs, lanes);
    filter_rows(
        lanes, [&](int y, float* row) { spread_over_bins(lab.row(y), lab.width(), tables, row); },
        across, down,
        [&](int y, const float* row) { take_roots(row, lanes * local.width(), local.row(y)); });
    return local;
}

/// Sobel's gradient of every lane together.
LEFFORT_CLONES void gradient_row(const float* above, const float* row, const float* below,
                                 int width, float* __restrict lengths) {
    for (int x = 0; x < width; ++x) {
        const int left = lanes * mirrored(x - 1, width), right = lanes * mirrored(x + 1, width);
        Shares squares;
#pragma GCC unroll 1  // Unrolled, it would not be vectorised.
        for (int lane = 0; lane < lanes; ++lane) {
            const int l = left + lane, m = lanes * x + lane, r = right + lane;
            const float falling = below[r] - above[l], rising = above[r] - below[l];
            const float dx = falling + rising + 2 * (row[r] - row[l]);
            const float dy = falling - rising + 2 * (below[m] - above[m]);
            squares[lane] = dx * dx + dy * dy;
        }
        float sum = 0;
        for (const float square : squares) sum += square;
        lengths[x] = std::sqrt(sum);
    }
}

}  // namespace

RgbImage resized_photo(RgbView image, int width, int height) {
    const Size within{std::min(width, image.width), std::min(height, image.height)};
    RgbImage shrunk = shrink_photo(image, within, Workers());
    if (within.width == width && within.height == height) return shrunk;
    return filtered(rgb_view(shrunk), cubic_taps(within.width, width),
                    cubic_taps(within.height, height));
}

Grid<float> histogram_gradient(RgbView photo, int width, int height) {
    const RgbImage small =
        filtered(photo, linear_taps(photo.width, width), linear_taps(photo.height, height));
    const Grid<float> local = local_histograms(lab_bytes(small));
    Grid<float> lengths(local.width(), local.height());
    for (int y = 0; y < local.height(); ++y) {
        gradient_row(local.row(mirrored(y - 1, local.height())), local.row(y),
                     local.row(mirrored(y + 1, local.height())), local.width(), lengths.row(y));
    }
    return filtered(lengths.view(), pyramid_up_taps(width), pyramid_up_taps(height));
}

}  // namespace leffort
