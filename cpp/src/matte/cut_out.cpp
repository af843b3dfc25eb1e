#include "leffort/cut_out.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "matte/clues.hpp"
#include "support/checks.hpp"
#include "support/clones.hpp"
#include "support/fitted_table.hpp"

namespace leffort {
namespace {

constexpr int width = sizeof(Clues) / sizeof(float);
using State = std::array<float, width>;

/// From a pixel's clues to the change in its alpha. python/training/matte.py fits it.
struct Weights {
    std::array<Dense<width, width>, 2> hidden;
    Dense<width, 1> change;
};

const Weights& fitted_weights() {
    static const auto weights = unpacked<Weights>({
#include "matte/weights.inc"
    });
    return weights;
}

/// Pixels wait here to go through the network side by side.
struct Queue {
    static constexpr int lanes = 32;
    using Lanes = std::array<float, lanes>;

    std::array<Lanes, width> clues{};
    std::array<std::uint8_t*, lanes> alphas{};
    int count = 0;
};

template <int outputs>
void apply(const Dense<width, outputs>& layer, const Queue::Lanes* inputs, float floor,
           Queue::Lanes* results) {
    for (int unit = 0; unit < outputs; ++unit) {
        Queue::Lanes sums;
        sums.fill(layer.bias[unit]);
        for (int input = 0; input < width; ++input) {
            for (int lane = 0; lane < Queue::lanes; ++lane)
                sums[lane] += layer.weights[input][unit] * inputs[input][lane];
        }
        for (int lane = 0; lane < Queue::lanes; ++lane)
            results[unit][lane] = std::max(sums[lane], floor);
    }
}

LEFFORT_CLONES void flush(const Weights& weights, Queue& queue) {
    std::array<Queue::Lanes, width> first, second;
    Queue::Lanes changes;
    apply(weights.hidden[0], queue.clues.data(), 0, first.data());
    apply(weights.hidden[1], first.data(), 0, second.data());
    apply(weights.change, second.data(), -1, &changes);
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

LEFFORT_CLONES void estimate_alpha(const Cells& cells, const std::vector<CellValues>& values,
                                   MaskView mask, RgbView image, const Weights& weights,
                                   RgbaImage& result) {
    Queue queue;
    for_each_in_band(cells, values, [&](int x, int y, const CellValues& cell) {
        const auto clues =
            bit_cast<State>(pixel_clues(bit_cast<CellClues>(cell), mask, image, x, y));
        for (int clue = 0; clue < width; ++clue) queue.clues[clue][queue.count] = clues[clue];
        queue.alphas[queue.count] = result.row(y) + std::ptrdiff_t{4} * x + 3;
        if (++queue.count == Queue::lanes) flush(weights, queue);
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
void estimate_colors(const Cells& cells, RgbView image, RgbaImage& result) {
    for_each_in_band(
        cells, pure_colors(cells, image, result), [&](int x, int y, const Sides& sides) {
            std::uint8_t* pixel = result.row(y) + std::ptrdiff_t{4} * x;
            const float alpha = static_cast<float>(pixel[3]) / 255;
            for (int channel = 0; channel < 3; ++channel) {
                const std::uint8_t own = image.at(x, y)[channel * image.channel_stride];
                pixel[channel] = pixel[3] == 0 ? 0 : own;
                if (pixel[3] == 0 || pixel[3] == 255) continue;
                constexpr float trace =
                    1e-6F;  // Of the pixel itself, in case a side has no sample.
                const auto seen = static_cast<float>(own);
                const float behind = (sides[1 + channel] + trace * seen) / (sides[0] + trace),
                            object = (sides[5 + channel] + trace * seen) / (sides[4] + trace);
                const float color = object + alpha * (seen - alpha * object - (1 - alpha) * behind);
                pixel[channel] = static_cast<std::uint8_t>(std::clamp(color + 0.5F, 0.0F, 255.0F));
            }
        });
}

RgbaImage hard_cut(MaskView mask, RgbView image) {
    RgbaImage result(image.width, image.height, 4);
    for (int y = 0; y < image.height; ++y) {
        std::uint8_t* target = result.row(y);
        std::fill_n(target, result.row_stride(), 0);
        const std::uint8_t *inside = mask.row(y), *pixel = image.at(0, y);
        for (int x = 0; x < image.width; ++x, target += 4, pixel += image.pixel_stride) {
            if (inside[x] == 0) continue;
            const std::array<std::uint8_t, 4> opaque{pixel[0], pixel[image.channel_stride],
                                                     pixel[2 * image.channel_stride], 255};
            std::copy(opaque.begin(), opaque.end(), target);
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
    estimate_colors(cells, image, result);
    return result;
}

}  // namespace leffort
