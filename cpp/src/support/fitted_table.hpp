#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>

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

/// On the heap, as some threads have small stacks.
template <class Weights>
std::unique_ptr<const Weights> unpacked(const FittedTable<Weights>& table) {
    auto weights = std::make_unique<Weights>();
    auto* place = reinterpret_cast<unsigned char*>(weights.get());
    for (const std::int16_t number : table) {
        const float value = static_cast<float>(number) / 512;
        std::memcpy(place, &value, sizeof value);
        place += sizeof value;
    }
    return weights;
}

}  // namespace leffort
