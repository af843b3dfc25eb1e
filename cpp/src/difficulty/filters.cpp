#include "difficulty/filters.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/clones.hpp"

namespace leffort {
namespace {

/// `tap(output, k)` gives a source and its weight.
template <class Tap>
Taps make_taps(int inputs, int outputs, int length, Tap tap) {
    Taps taps{inputs, outputs, length, {}, {}};
    taps.sources.reserve(static_cast<std::size_t>(outputs) * length);
    taps.weights.reserve(taps.sources.capacity());
    for (int output = 0; output < outputs; ++output) {
        for (int k = 0; k < length; ++k) {
            const auto [source, weight] = tap(output, k);
            taps.sources.push_back(source);
            taps.weights.push_back(static_cast<float>(weight));
        }
    }
    return taps;
}

/// Interpolates between pixel centres by a kernel that is zero from `reach` on.
template <class Kernel>
Taps interpolating_taps(int inputs, int outputs, int reach, Kernel kernel) {
    return make_taps(inputs, outputs, 2 * reach, [&](int output, int k) {
        const double centre = (output + 0.5) * inputs / outputs - 0.5;
        const int source = static_cast<int>(std::floor(centre)) + 1 - reach + k;
        return std::pair(std::clamp(source, 0, inputs - 1), kernel(std::abs(source - centre)));
    });
}

double binomial(int offset) {
    constexpr double weights[] = {6.0 / 16, 4.0 / 16, 1.0 / 16, 0};
    return weights[std::abs(offset)];
}

/// Works on `Lanes` values at once, which may run past a pixel and so past the end of a row.
template <int Channels, int Lanes>
void filter_pixels(const float* row, const Taps& taps, float* __restrict result) {
    const int* source = taps.sources.data();
    const float* weight = taps.weights.data();
    for (int x = 0; x < taps.outputs; ++x) {
        float sums[Lanes] = {};
        for (int k = 0; k < taps.length; ++k, ++source, ++weight) {
            const float* pixel = row + *source * Channels;
#pragma GCC unroll 1  // Unrolled, it would not be vectorised.
            for (int lane = 0; lane < Lanes; ++lane) sums[lane] += *weight * pixel[lane];
        }
        std::copy_n(sums, Lanes, result + x * Channels);
    }
}

LEFFORT_CLONES void filter_across(const float* row, int channels, const Taps& taps, float* result) {
    if (channels == 1) filter_pixels<1, 1>(row, taps, result);
    if (channels == 3) filter_pixels<3, 4>(row, taps, result);
    if (channels == 16) filter_pixels<16, 16>(row, taps, result);
}

LEFFORT_CLONES void add_row(const float* row, float weight, int count, float* __restrict sums) {
    for (int i = 0; i < count; ++i) sums[i] += weight * row[i];
}

LEFFORT_CLONES void widen(const std::uint8_t* bytes, int count, float* __restrict values) {
    std::copy_n(bytes, count, values);
}

LEFFORT_CLONES void narrow(const float* values, int count, std::uint8_t* __restrict bytes) {
    for (int i = 0; i < count; ++i) {
        const float raised = std::min(std::max(values[i] + 0.5F, 0.0F), 255.0F);
        bytes[i] = static_cast<std::uint8_t>(raised);
    }
}

}  // namespace

int mirrored(int index, int size) {
    if (size == 1) return 0;
    if (index >= 0 && index < size) return index;
    const int folded = std::abs(index) % (2 * size - 2);
    return std::min(folded, 2 * size - 2 - folded);
}

Taps linear_taps(int inputs, int outputs) {
    return interpolating_taps(inputs, outputs, 1, [](double d) { return 1 - d; });
}

Taps cubic_taps(int inputs, int outputs) {
    return interpolating_taps(inputs, outputs, 2, [](double d) {
        constexpr double a = -0.75;  // Of Keys's kernel.
        return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : a * (((d - 5) * d + 8) * d - 4);
    });
}

Taps gaussian_taps(int size, double deviation) {
    const int reach = static_cast<int>(std::lround(4 * deviation));
    std::vector<double> bell;
    double total = 0;
    for (int offset = -reach; offset <= reach; ++offset) {
        total += bell.emplace_back(std::exp(-0.5 * offset * offset / (deviation * deviation)));
    }
    return make_taps(size, size, 2 * reach + 1, [&](int output, int k) {
        return std::pair(mirrored(output + k - reach, size), bell[k] / total);
    });
}

Taps pyramid_down_taps(int inputs) {
    return make_taps(inputs, (inputs + 1) / 2, 5, [&](int output, int k) {
        return std::pair(mirrored(2 * output + k - 2, inputs), binomial(k - 2));
    });
}

Taps pyramid_up_taps(int outputs) {
    const int inputs = (outputs + 1) / 2;
    return make_taps(inputs, outputs, 3, [&](int output, int k) {
        const int source = output / 2 + k - 1;
        return std::pair(mirrored(2 * source, 2 * inputs) / 2, 2 * binomial(2 * source - output));
    });
}

void filter_rows(int channels, const RowSource& source, const Taps& across, const Taps& down,
                 const RowSink& sink) {
    // The pass across is the slower, so it comes where the rows are fewer.
    const bool across_first = down.outputs >= down.inputs;
    const int held_size = channels * (across_first ? across.outputs : across.inputs);
    std::vector<std::vector<float>> held(down.length, std::vector<float>(held_size + 1));
    std::vector<int> held_rows(down.length, -1);
    std::vector<float> sums(held_size + 1);
    std::vector<float> spare(channels * std::max(across.inputs, across.outputs) + 1);
    for (int y = 0; y < down.outputs; ++y) {
        std::fill(sums.begin(), sums.end(), 0.0F);
        for (int k = y * down.length; k < (y + 1) * down.length; ++k) {
            const int row = down.sources[k], slot = row % down.length;
            if (std::exchange(held_rows[slot], row) != row) {
                source(row, across_first ? spare.data() : held[slot].data());
                if (across_first) filter_across(spare.data(), channels, across, held[slot].data());
            }
            add_row(held[slot].data(), down.weights[k], held_size, sums.data());
        }
        if (!across_first) filter_across(sums.data(), channels, across, spare.data());
        sink(y, across_first ? sums.data() : spare.data());
    }
}

Grid<float> filtered(GridView<float> grid, const Taps& across, const Taps& down) {
    Grid<float> result(across.outputs, down.outputs);
    filter_rows(
        1, [&](int y, float* row) { std::copy_n(grid.row(y), grid.width, row); }, across, down,
        [&](int y, const float* row) { std::copy_n(row, result.width(), result.row(y)); });
    return result;
}

RgbImage filtered(RgbView image, const Taps& across, const Taps& down) {
    RgbImage result(across.outputs, down.outputs, 3);
    const auto read = [&](int y, float* row) {
        if (image.pixel_stride == 3 && image.channel_stride == 1) {
            widen(image.at(0, y), 3 * image.width, row);
            return;
        }
        for (int x = 0; x < image.width; ++x) {
            for (int c = 0; c < 3; ++c) *row++ = image.at(x, y)[c * image.channel_stride];
        }
    };
    filter_rows(3, read, across, down,
                [&](int y, const float* row) { narrow(row, 3 * result.width(), result.row(y)); });
    return result;
}

}  // namespace leffort
