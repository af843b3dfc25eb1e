#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "support/fast_math.hpp"

namespace leffort {

/// One fully connected layer.
template <int inputs, int outputs>
struct Dense {
    std::array<std::array<float, outputs>, inputs> weights;
    std::array<float, outputs> bias;
};

/// A struct of floats as training writes it: in order, in 512ths.
template <class Weights>
using FittedTable = std::array<std::int16_t, sizeof(Weights) / sizeof(float)>;

template <class Weights>
Weights unpacked(const FittedTable<Weights>& table) {
    std::array<float, sizeof(Weights) / sizeof(float)> values{};
    std::transform(table.begin(), table.end(), values.begin(),
                   [](std::int16_t value) { return static_cast<float>(value) / 512; });
    return bit_cast<Weights>(values);
}

}  // namespace leffort
