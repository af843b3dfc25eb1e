#include "selection/tracer.hpp"

#include <algorithm>
#include <cstring>

#include "selection/convolution.hpp"
#include "support/clones.hpp"

namespace leffort {
namespace {

constexpr int side = Sketch::side, width = TracerWeights::width;

LEFFORT_CLONES void add_coarser(const Layer<width>& coarse, Layer<width>& fine) {
    for (int y = 0; y < fine.side(); ++y) {
        for (int x = 0; x < fine.side(); ++x) fine.at(x, y).add(coarse.at(x / 2, y / 2));
    }
}

LEFFORT_CLONES void read_advice(const Dense<width, 8>& head, const Layer<width>& top,
                                const Sketch::Cell* cells, Advice* advice) {
    for (int y = 0; y < side / 2; ++y) {
        for (int x = 0; x < side / 2; ++x) {
            const Units<width>& state = top.at(x, y);
            std::array sums = head.bias;
            for (int unit = 0; unit < width; ++unit) {
#pragma GCC unroll 1  // Unrolled, it would not be vectorised.
                for (int one = 0; one < 8; ++one)
                    sums[one] += state[unit] * head.weights[unit][one];
            }
            for (int corner = 0; corner < 4; ++corner) {
                const int cell = (2 * y + corner / 2) * side + 2 * x + corner % 2;
                const Sketch::Cell& own = cells[cell];
                const float root = 1 + sums[4 + corner];
                advice[cell] = {sums[corner] + 2 * (own.odds + own.own_mark - own.rival_mark),
                                root * root};
            }
        }
    }
}

}  // namespace

std::vector<Advice> advise(const TracerWeights& weights, const Sketch& sketch) {
    static_assert(side % (8 * Rows::block) == 0, "every layer's side must be of whole blocks");
    Layer<TracerWeights::inputs> input(side);
    for (int y = 0; y < side; ++y)
        std::memcpy(input.at(0, y).data(), &sketch.cells[y * side], side * sizeof(Sketch::Cell));
    Layer top = halved(weights.stem, input);
    Layer middle = convolved(weights.middle[1], halved(weights.middle[0], top));
    const Layer low = halved(weights.low[0], middle);
    add_coarser(convolved(weights.low[2], convolved(weights.low[1], low)), middle);
    add_coarser(convolved(weights.up[0], middle), top);

    std::vector<Advice> advice(sketch.cells.size());
    read_advice(weights.head, convolved(weights.up[1], top), sketch.cells.data(), advice.data());
    return advice;
}

}  // namespace leffort
