#pragma once

#include <cstddef>

#include "selection/units.hpp"

// The matrix product in which both networks spend most of their time.
namespace leffort {

/// Rows of floats, which may overlap.
struct Rows {
    static constexpr int block = 6;

    /// Rounds a count up to whole blocks.
    static constexpr int padded(int count) { return (count + block - 1) / block * block; }

    const float* first;
    std::ptrdiff_t step;
    int length;
    int count;  ///< In whole blocks.
};

/// Each row's sums gain its product with the weights, term by term in order.
void add_product(const Rows& rows, const float* weights, Units<32>* sums);
void add_product(const Rows& rows, const float* weights, Units<48>* sums);

}  // namespace leffort
