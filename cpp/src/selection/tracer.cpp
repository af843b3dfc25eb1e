#include "selection/tracer.hpp"

#include <algorithm>
#include <cstring>

#include "support/clones.hpp"

namespace leffort {
namespace {

constexpr int width = TracerWeights::width;
using State = std::array<float, width>;

/// A square of cells, with a frame of zeros.
struct Layer {
    Layer(int length, int depth)
        : side(length), channels(depth), values((length + 2) * (length + 2) * depth) {}

    [[nodiscard]] float* at(int x, int y) { return &values[place(x, y)]; }
    [[nodiscard]] const float* at(int x, int y) const { return &values[place(x, y)]; }
    [[nodiscard]] int place(int x, int y) const {
        return ((y + 1) * (side + 2) + x + 1) * channels;
    }

    int side;
    int channels;
    std::vector<float> values;
};

/// Three cells at a time keep the adders busy, and still fit in AVX2's registers.
LEFFORT_CLONES void convolve(const Layer& input, const State* weights, const State& bias,
                             Layer& output) {
    const int stride = input.side / output.side, step = stride * input.channels,
              length = 3 * input.channels;
    for (int y = 0; y < output.side; ++y) {
        for (int x = 0; x < output.side; x += 3) {
            State first = bias, second = bias, third = bias;
            for (int row = 0; row < 3; ++row) {
                const float* values = input.at(stride * x - 1, stride * y - 1 + row);
                for (int index = 0; index < length; ++index) {
                    const State& own = weights[row * length + index];
                    const float a = values[index], b = values[index + step],
                                c = values[index + 2 * step];
                    for (int unit = 0; unit < width; ++unit) {
                        first[unit] += a * own[unit];
                        second[unit] += b * own[unit];
                        third[unit] += c * own[unit];
                    }
                }
            }
            float* target = output.at(x, y);
            for (int unit = 0; unit < width; ++unit) {
                target[unit] = std::max(first[unit], 0.0F);
                target[width + unit] = std::max(second[unit], 0.0F);
                target[2 * width + unit] = std::max(third[unit], 0.0F);
            }
        }
    }
}

template <int inputs>
Layer apply(const Dense<inputs, width>& layer, const Layer& input, int stride = 1) {
    Layer output(input.side / stride, width);
    convolve(input, layer.weights.data(), layer.bias, output);
    return output;
}

Layer with_coarser(Layer fine, const Layer& coarse) {
    for (int y = 0; y < fine.side; ++y) {
        for (int x = 0; x < fine.side; ++x) {
            const float* more = coarse.at(x / 2, y / 2);
            float* own = fine.at(x, y);
            for (int unit = 0; unit < width; ++unit) own[unit] += more[unit];
        }
    }
    return fine;
}

}  // namespace

std::vector<Advice> advise(const TracerWeights& weights, const Sketch& sketch) {
    constexpr int side = Sketch::side;
    static_assert(side % (8 * 3) == 0, "every layer's side must be a multiple of three");
    Layer input(side, TracerWeights::inputs);
    for (int y = 0; y < side; ++y)
        std::memcpy(input.at(0, y), &sketch.cells[y * side], side * sizeof(Sketch::Cell));
    Layer top = apply(weights.stem, input, 2);
    Layer middle = apply(weights.middle[1], apply(weights.middle[0], top, 2));
    const Layer low =
        apply(weights.low[2], apply(weights.low[1], apply(weights.low[0], middle, 2)));
    middle = apply(weights.up[0], with_coarser(std::move(middle), low));
    top = apply(weights.up[1], with_coarser(std::move(top), middle));

    std::vector<Advice> advice(sketch.cells.size());
    for (int y = 0; y < top.side; ++y) {
        for (int x = 0; x < top.side; ++x) {
            std::array sums = weights.head.bias;
            for (int unit = 0; unit < width; ++unit) {
                for (std::size_t one = 0; one < sums.size(); ++one)
                    sums[one] += top.at(x, y)[unit] * weights.head.weights[unit][one];
            }
            for (int corner = 0; corner < 4; ++corner) {
                const int cell = (2 * y + corner / 2) * side + 2 * x + corner % 2;
                const Sketch::Cell& own = sketch.cells[cell];
                const float root = 1 + sums[4 + corner];
                advice[cell] = {sums[corner] + 2 * (own.odds + own.own_mark - own.rival_mark),
                                root * root};
            }
        }
    }
    return advice;
}

}  // namespace leffort
