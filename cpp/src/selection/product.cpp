#include "selection/product.hpp"

#include "support/clones.hpp"

namespace leffort {
namespace {

/// The sums of `height` rows stay in registers, and share each load of the weights.
template <int height, int width>
[[gnu::always_inline]] inline void add_in_blocks(Rows rows, const float* weights,
                                                 Units<width>* sums) {
    static_assert(Rows::block % height == 0);
    for (int top = 0; top < rows.count; top += height, sums += height) {
        std::array<std::array<float, width>, height> block;
        for (int row = 0; row < height; ++row) {
            for (int unit = 0; unit < width; ++unit) block[row][unit] = sums[row][unit];
        }
        for (std::ptrdiff_t term = 0; term < rows.length; ++term) {
            std::array<float, height> factors;
            for (int row = 0; row < height; ++row)
                factors[row] = rows.first[(top + row) * rows.step + term];
            const float* const own = weights + term * width;
            for (int row = 0; row < height; ++row) {
                for (int unit = 0; unit < width; ++unit)
                    block[row][unit] += factors[row] * own[unit];
            }
        }
        for (int row = 0; row < height; ++row) {
            for (int unit = 0; unit < width; ++unit) sums[row][unit] = block[row][unit];
        }
    }
}

// Without AVX-512 a block holds 96 floats, which take twelve of AVX2's sixteen registers.
LEFFORT_CLONES void add_32(const Rows& rows, const float* weights, Units<32>* sums) {
    if (has_wide_vectors()) return add_in_blocks<Rows::block>(rows, weights, sums);
    add_in_blocks<3>(rows, weights, sums);
}

LEFFORT_CLONES void add_48(const Rows& rows, const float* weights, Units<48>* sums) {
    if (has_wide_vectors()) return add_in_blocks<Rows::block>(rows, weights, sums);
    add_in_blocks<2>(rows, weights, sums);
}

}  // namespace

void add_product(const Rows& rows, const float* weights, Units<32>* sums) {
    add_32(rows, weights, sums);
}

void add_product(const Rows& rows, const float* weights, Units<48>* sums) {
    add_48(rows, weights, sums);
}

}  // namespace leffort
