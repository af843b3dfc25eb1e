#include "leffort/cut_out.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <functional>
#include <numeric>

#include "matte/clues.hpp"
#include "support/checks.hpp"
#include "support/clones.hpp"
#include "support/fitted_table.hpp"

namespace leffort {
namespace {

constexpr int clue_count = sizeof(Clues) / sizeof(float), width = 24;

/// From a pixel's clues to the change in its alpha. python/training/matte.py fits it.
struct Weights {
    Dense<clue_count, width> first;
    Dense<width, width> second;
    Dense<width, 1> change;
};

const Weights& fitted_weights() {
    static const auto weights = unpacked<Weights>({
#include "matte/weights.inc"
    });
    return *weights;
}

/// Pixels wait here to go through the network side by side.
struct Queue {
    static constexpr int lanes = 32;
    using Lanes = std::array<float, lanes>;

    std::array<Lanes, clue_count> clues{};
    std::array<std::uint8_t*, lanes> alphas{};
    int count = 0;
};

/// Three units at a time keep the adders busy.
template <int count>
void apply(const Dense<count, width>& layer, const Queue::Lanes* inputs, Queue::Lanes* results) {
    static_assert(width % 3 == 0);
    for (int unit = 0; unit < width; unit += 3) {
        Queue::Lanes first{}, second{}, third{};
        for (int input = 0; input < count; ++input) {
            const float* weights = &layer.weights[input][unit];
            const float a = weights[0], b = weights[1], c = weights[2];
            for (int lane = 0; lane < Queue::lanes; ++lane) {
                first[lane] += a * inputs[input][lane];
                second[lane] += b * inputs[input][lane];
                third[lane] += c * inputs[input][lane];
            }
        }
        const float a = layer.bias[unit], b = layer.bias[unit + 1], c = layer.bias[unit + 2];
        for (int lane = 0; lane < Queue::lanes; ++lane) {
            results[unit][lane] = std::max(first[lane] + a, 0.0F);
            results[unit + 1][lane] = std::max(second[lane] + b, 0.0F);
            results[unit + 2][lane] = std::max(third[lane] + c, 0.0F);
        }
    }
}

LEFFORT_CLONES void flush(const Weights& weights, Queue& queue) {
    std::array<Queue::Lanes, width> first, second;
    Queue::Lanes changes;
    apply(weights.first, queue.clues.data(), first.data());
    apply(weights.second, first.data(), second.data());
    changes.fill(weights.change.bias[0]);
    for (int unit = 0; unit < width; ++unit) {
        for (int lane = 0; lane < Queue::lanes; ++lane)
            changes[lane] += weights.change.weights[unit][0] * second[unit][lane];
    }
    for (int lane = 0; lane < queue.count; ++lane) {
        const float freedom = queue.clues[offsetof(Clues, freedom) / sizeof(float)][lane];
        const float alpha = static_cast<float>(*queue.alphas[lane]) + 255 * freedom * changes[lane];
        // A veil that faint is an error far more often than it is hair.
        constexpr float faintest = 4;
        const float level = alpha > faintest ? (alpha < 255 - faintest ? alpha : 255) : 0;
        *queue.alphas[lane] = static_cast<std::uint8_t>(std::lrint(level));
    }
    queue.count = 0;
}

/// Well clear of the outline, and of their own side's colour: half of the band needs no network.
bool is_settled(const CellClues& cell, MaskView mask, RgbView image, int first_x, int end_x,
                int y) {
    const bool inside = cell.shared.wide_coverage > 0;
    if (std::abs(cell.shared.wide_coverage) < 0.93F) return false;
    const auto [red, green, blue, offset] = cell.far_axis;
    for (int x = first_x; x < end_x; ++x) {
        const std::uint8_t* pixel = image.at(x, y);
        const float guess = offset + red * static_cast<float>(pixel[0]) +
                            green * static_cast<float>(pixel[image.channel_stride]) +
                            blue * static_cast<float>(pixel[2 * image.channel_stride]);
        if ((mask.row(y)[x] != 0) != inside || (inside ? guess < 0.9F : guess > 0.1F)) return false;
    }
    return true;
}

LEFFORT_CLONES void estimate_alpha(const Cells& cells, const std::vector<CellValues>& values,
                                   MaskView mask, RgbView image, const Weights& weights,
                                   RgbaImage& result) {
    Queue queue;
    const auto enqueue = [&](int x, int y, const CellValues& cell) {
        const auto clues = bit_cast<std::array<float, clue_count>>(
            pixel_clues(bit_cast<CellClues>(cell), mask, image, x, y));
        for (int clue = 0; clue < clue_count; ++clue) queue.clues[clue][queue.count] = clues[clue];
        queue.alphas[queue.count] = result.row(y) + std::ptrdiff_t{4} * x + 3;
        if (++queue.count == Queue::lanes) flush(weights, queue);
    };
    for_each_in_band(
        cells, values, enqueue, [&](int first_x, int end_x, int y, const CellValues& cell) {
            return is_settled(bit_cast<CellClues>(cell), mask, image, first_x, end_x, y);
        });
    flush(weights, queue);
}

/// A weight and three weighted channels, for the background and then the object.
using Sides = std::array<float, 8>;

/// The colours nearby that are the most purely of each side.
std::vector<Sides> pure_colors(const Cells& cells, RgbView image, const RgbaImage& result) {
    std::array<float, 256> purity{};
    for (int alpha = 0; alpha < 256; ++alpha) {
        const float square = static_cast<float>(alpha * alpha) / (255 * 255);
        purity[alpha] = square * square * square * square;
    }
    std::vector<Sides> near(cells.count());
    const int step = 1 + cells.size / 4;
    for (int cell = 0; cell < cells.count(); ++cell) {
        if (cells.distance[cell] > Cells::reach) continue;
        const Box box = cells.box(cell % cells.columns, cell / cells.columns);
        for (int y = box.top; y < box.bottom; y += step) {
            for (int x = box.left; x < box.right; x += step) {
                const int alpha = result.row(y)[4 * x + 3];
                for (int term = 0; term < 4; ++term) {
                    const auto value = static_cast<float>(
                        term == 0 ? 1 : image.at(x, y)[(term - 1) * image.channel_stride]);
                    near[cell][term] += purity[255 - alpha] * value;
                    near[cell][4 + term] += purity[alpha] * value;
                }
            }
        }
    }
    blur(near, cells, 1);
    std::vector<Sides> far = near;
    blur(far, cells, 2);
    for (int cell = 0; cell < cells.count(); ++cell) {
        for (int term = 0; term < 8; ++term) near[cell][term] += 0.001F * far[cell][term];
    }
    return near;
}

/// A blended pixel gets the object's nearby colour, and as much of its own detail as it is opaque.
void estimate_colors(const Cells& cells, MaskView mask, RgbView image, RgbaImage& result) {
    const auto unmix = [&](int x, int y, const Sides& sides) {
        std::uint8_t* pixel = result.row(y) + std::ptrdiff_t{4} * x;
        const float alpha = static_cast<float>(pixel[3]) / 255;
        for (int channel = 0; channel < 3; ++channel) {
            const std::uint8_t own = image.at(x, y)[channel * image.channel_stride];
            pixel[channel] = pixel[3] == 0 ? 0 : own;
            if (pixel[3] == 0 || pixel[3] == 255) continue;
            constexpr float trace = 1e-6F;  // Of the pixel itself, in case a side has no sample.
            const auto seen = static_cast<float>(own);
            const float behind = (sides[1 + channel] + trace * seen) / (sides[0] + trace),
                        object = (sides[5 + channel] + trace * seen) / (sides[4] + trace);
            const float color = object + alpha * (seen - alpha * object - (1 - alpha) * behind);
            pixel[channel] = static_cast<std::uint8_t>(std::clamp(color + 0.5F, 0.0F, 255.0F));
        }
    };
    const auto is_as_cut = [&](int x, int end_x, int y, const Sides&) {
        while (x < end_x && result.row(y)[4 * x + 3] == (mask.row(y)[x] != 0 ? 255 : 0)) ++x;
        return x == end_x;
    };
    for_each_in_band(cells, pure_colors(cells, image, result), unmix, is_as_cut);
}

RgbaImage hard_cut(MaskView mask, RgbView image) {
    RgbaImage result(image.width, image.height, 4);
    for (int y = 0; y < image.height; ++y) {
        std::uint8_t* const row = result.row(y);
        std::fill_n(row, result.row_stride(), 0);
        const std::uint8_t* const inside = mask.row(y);
        const auto copy = [&](int x, const std::uint8_t* pixel, std::ptrdiff_t channel) {
            const std::array<std::uint8_t, 4> opaque{pixel[0], pixel[channel], pixel[2 * channel],
                                                     255};
            if (inside[x] != 0) std::memcpy(row + std::ptrdiff_t{4} * x, opaque.data(), 4);
        };
        constexpr int block = 32;
        for (int first = 0; first < image.width; first += block) {
            const int end = std::min(first + block, image.width);
            if (std::accumulate(inside + first, inside + end, std::uint8_t{0},
                                std::bit_or<std::uint8_t>()) == 0)
                continue;
            for (int x = first; x < end; ++x) copy(x, image.at(x, y), image.channel_stride);
        }
    }
    return result;
}

}  // namespace

RgbaImage cut_out(MaskView mask, RgbView image) {
    check_size(image.width, image.height);
    if (image.data == nullptr) refuse("the image's data pointer is null");
    check_same_size("the mask", mask, image.width, image.height);
    RgbaImage result = hard_cut(mask, image);
    const Cells cells(mask);
    if (cells.count() == 0) return result;
    estimate_alpha(cells, cell_clues(cells, mask, image), mask, image, fitted_weights(), result);
    estimate_colors(cells, mask, image, result);
    return result;
}

}  // namespace leffort
