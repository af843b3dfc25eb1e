#include "selection/convolution.hpp"

#include <utility>

#include "support/clones.hpp"

// Winograd's F(2x2, 3x3): in another basis, a tile of 2x2 cells takes 16 products instead of 36.
// Each change of basis is made along the rows and then down the columns.
namespace leffort {
namespace {

constexpr int width = 32, terms = 16;
constexpr int batch = 2 * Rows::block;  ///< Tiles at a time, so that they stay in the first cache.

using Four = std::array<float, 4>;
/// For each term, a row for each input channel or each tile.
template <int rows>
using Terms = std::array<std::array<Units<width>, rows>, terms>;

Four kernel_terms(float a, float b, float c) { return {a, (a + c + b) / 2, (a + c - b) / 2, c}; }
Four input_terms(float a, float b, float c, float d) { return {a - c, b + c, c - b, b - d}; }
std::array<float, 2> outputs(float a, float b, float c, float d) { return {a + b + c, b - c - d}; }

LEFFORT_CLONES void transform_kernel(const Dense<9 * width, width>& __restrict kernel,
                                     Terms<width>& __restrict result) {
    for (int channel = 0; channel < width; ++channel) {
        for (int unit = 0; unit < width; ++unit) {
            const auto row = [&](int y) {
                const auto at = [&](int x) {
                    return kernel.weights[(3 * y + x) * width + channel][unit];
                };
                return kernel_terms(at(0), at(1), at(2));
            };
            const Four a = row(0), b = row(1), c = row(2);
            for (int x = 0; x < 4; ++x) {
                const Four column = kernel_terms(a[x], b[x], c[x]);
                for (int y = 0; y < 4; ++y) result[4 * y + x][channel][unit] = column[y];
            }
        }
    }
}

/// Of the 4x4 cells from `corner` on, whose rows are `step` apart.
LEFFORT_CLONES void transform_tile(const Units<width>* __restrict corner, std::ptrdiff_t step,
                                   int tile, Terms<batch>& __restrict result) {
    for (int unit = 0; unit < width; ++unit) {
        const auto row = [&](int y) {
            const Units<width>* const own = corner + y * step;
            return input_terms(own[0][unit], own[1][unit], own[2][unit], own[3][unit]);
        };
        const Four a = row(0), b = row(1), c = row(2), d = row(3);
        for (int x = 0; x < 4; ++x) {
            const Four column = input_terms(a[x], b[x], c[x], d[x]);
            for (int y = 0; y < 4; ++y) result[4 * y + x][tile][unit] = column[y];
        }
    }
}

/// Leaves the tile's sums at zero for the next batch.
LEFFORT_CLONES void restore_tile(Terms<batch>& __restrict sums, int tile,
                                 const float* __restrict bias, Units<width>* __restrict upper,
                                 Units<width>* __restrict lower) {
    for (int unit = 0; unit < width; ++unit) {
        const auto row = [&](int y) {
            const auto at = [&](int x) { return std::exchange(sums[4 * y + x][tile][unit], 0.0F); };
            return outputs(at(0), at(1), at(2), at(3));
        };
        const std::array a = row(0), b = row(1), c = row(2), d = row(3);
        for (int x = 0; x < 2; ++x) {
            const std::array column = outputs(a[x], b[x], c[x], d[x]);
            upper[x][unit] = std::max(column[0] + bias[unit], 0.0F);
            lower[x][unit] = std::max(column[1] + bias[unit], 0.0F);
        }
    }
}

}  // namespace

Layer<width> convolved(const Dense<9 * width, width>& kernel, const Layer<width>& input) {
    struct Work {
        Terms<width> weights;
        Terms<batch> inputs{};
        Terms<batch> sums{};
    };
    const std::unique_ptr<Work> work(new Work);
    transform_kernel(kernel, work->weights);
    Layer<width> output(input.side());
    const int across = input.side() / 2, tiles = across * across;
    for (int first = 0; first < tiles; first += batch) {
        const auto for_each_tile = [&](auto visit) {
            for (int tile = first; tile < std::min(first + batch, tiles); ++tile)
                visit(tile - first, 2 * (tile % across), 2 * (tile / across));
        };
        for_each_tile([&](int tile, int x, int y) {
            transform_tile(&input.at(x - 1, y - 1), input.side() + 2, tile, work->inputs);
        });
        for (int term = 0; term < terms; ++term) {
            add_product({work->inputs[term][0].data(), width, width, batch},
                        work->weights[term][0].data(), work->sums[term].data());
        }
        for_each_tile([&](int tile, int x, int y) {
            restore_tile(work->sums, tile, kernel.bias.data(), &output.at(x, y),
                         &output.at(x, y + 1));
        });
    }
    return output;
}

}  // namespace leffort
