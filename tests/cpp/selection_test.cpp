#include <doctest/doctest.h>

#include "scenery.hpp"
#include "selection/convolution.hpp"

using namespace leffort;
using namespace leffort::testing;

namespace {

using Kernel = Dense<9 * 32, 32>;

template <class Values>
void scramble(Values& values, Random& random) {
    for (float& value : values) value = static_cast<float>(between(random, -100, 100)) / 300;
}

float slowly_convolved(const Kernel& kernel, const Layer<32>& input, int x, int y, int unit) {
    float sum = kernel.bias[unit];
    for (int tap = 0; tap < 9; ++tap) {
        const int column = x + tap % 3 - 1, row = y + tap / 3 - 1;
        if (std::min(column, row) < 0 || std::max(column, row) >= input.side()) continue;
        for (int channel = 0; channel < 32; ++channel)
            sum += input.at(column, row)[channel] * kernel.weights[32 * tap + channel][unit];
    }
    return std::max(sum, 0.0F);
}

}  // namespace

TEST_CASE("the tracer's convolutions agree with the definition") {
    Random random(5);
    const auto kernel = std::make_unique<Kernel>();
    for (auto& row : kernel->weights) scramble(row, random);
    scramble(kernel->bias, random);
    for (const auto& [side, stride] : {std::pair(6, 1), {12, 1}, {12, 2}, {24, 2}}) {
        Layer<32> input(side);
        for (int cell = 0; cell < side * side; ++cell)
            scramble(input.at(cell % side, cell / side), random);
        const Layer output = stride == 1 ? convolved(*kernel, input) : halved(*kernel, input);
        REQUIRE(output.side() == side / stride);
        float worst = 0;
        for (int cell = 0; cell < output.side() * output.side(); ++cell) {
            const int x = cell % output.side(), y = cell / output.side();
            for (int unit = 0; unit < 32; ++unit) {
                const float wanted = slowly_convolved(*kernel, input, stride * x, stride * y, unit);
                worst = std::max(worst, std::abs(output.at(x, y)[unit] - wanted));
            }
        }
        CHECK(worst < 1e-4F);
    }
}
