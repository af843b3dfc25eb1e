#pragma once

#include <memory>

#include "selection/product.hpp"
#include "support/fitted_table.hpp"

// The tracer's 3x3 convolutions, all rectified. Their weights go by row, column and channel.
namespace leffort {

/// A square of cells, with a frame of zeros. The cells start uninitialised.
template <int channels>
class Layer {
public:
    explicit Layer(int side) : side_(side), cells_(new Units<channels>[(side + 2) * (side + 2)]) {
        for (int along = -1; along <= side; ++along)
            at(along, -1) = at(along, side) = at(-1, along) = at(side, along) = {};
    }

    [[nodiscard]] int side() const { return side_; }
    [[nodiscard]] Units<channels>& at(int x, int y) { return cells_[place(x, y)]; }
    [[nodiscard]] const Units<channels>& at(int x, int y) const { return cells_[place(x, y)]; }

private:
    [[nodiscard]] int place(int x, int y) const { return (y + 1) * (side_ + 2) + x + 1; }

    int side_;
    std::unique_ptr<Units<channels>[]> cells_;
};

/// Keeps the side, which is even.
[[nodiscard]] Layer<32> convolved(const Dense<9 * 32, 32>& kernel, const Layer<32>& input);

/// With a stride of two. The side that results is a multiple of `Rows::block`.
template <int channels>
[[nodiscard]] Layer<32> halved(const Dense<9 * channels, 32>& kernel,
                               const Layer<channels>& input) {
    Layer<32> output(input.side() / 2);
    for (int y = 0; y < output.side(); ++y) {
        Units<32>* const sums = &output.at(0, y);
        std::fill_n(sums, output.side(), Units<32>{kernel.bias});
        for (int row = 0; row < 3; ++row) {
            add_product(
                {input.at(-1, 2 * y - 1 + row).data(), 2 * channels, 3 * channels, output.side()},
                kernel.weights[3 * channels * row].data(), sums);
        }
        for (int x = 0; x < output.side(); ++x) sums[x].rectify();
    }
    return output;
}

}  // namespace leffort
