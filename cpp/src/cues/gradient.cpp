#include "cues/gradient.hpp"

#include <algorithm>

#include "cues/smoothing.hpp"
#include "support/clones.hpp"
#include "support/neighbourhood.hpp"

namespace leffort {
namespace {

LEFFORT_CLONES void add_squared_gradient(const float* above, const float* middle,
                                         const float* below, int width, float weight,
                                         float* __restrict squares) {
    for (int x = 0; x < width; ++x) {
        const float across = middle[x + 1] - middle[x - 1];
        const float down = below[x] - above[x];
        squares[x] += weight * (across * across + down * down);
    }
}

}  // namespace

Grid<float> color_gradient(const LabImage& lab, const Workers& workers) {
    constexpr int blur_passes = 3;
    constexpr std::array<float, 3> channel_weights{1, 4, 4};  // Shading changes only lightness.
    constexpr float half_strength = 20;
    const int width = lab[0].width();
    const int height = lab[0].height();
    Grid<float> map(width, height);
    std::fill_n(map.data(), map.size(), 0.0F);
    for (int channel = 0; channel < 3; ++channel) {
        Grid<float> plane(width, height);
        std::copy_n(lab[channel].data(), plane.size(), plane.data());
        for (int pass = 0; pass < blur_passes; ++pass) plane = smoothed(plane, workers);
        workers.for_rows(width, height, [&](int first, int last) {
            RowWindow<float> window(plane);
            for (int y = first; y < last; ++y) {
                window.move_to(y);
                add_squared_gradient(window.above(), window.middle(), window.below(), width,
                                     channel_weights[channel], map.row(y));
            }
        });
    }
    std::transform(map.data(), map.data() + map.size(), map.data(), [](float square) {
        const float magnitude = std::sqrt(square);
        return magnitude / (magnitude + half_strength);
    });
    return map;
}

}  // namespace leffort
