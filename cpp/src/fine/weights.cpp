#include "fine/weights.hpp"

#include "support/fast_math.hpp"

namespace leffort {

void for_each_constant(FineWeights& weights, const ConstantVisitor& visit) {
    visit("wall_floor", weights.grain.wall_floor, {0.9F, 7.77F, 12.0F});
    visit("wall_share", weights.grain.wall_share, {0.38F, 0.55F, 1.0F});
    visit("dam_floor", weights.grain.dam_floor, {10.5F, 20.0F, 8.0F});
    visit("dam_share", weights.grain.dam_share, {0.26F, 1.5F, 0.0F});
    visit("dam_texture", weights.grain.dam_texture, {0.27F, 2.0F, 1.2F});
    visit("dam_boundary", weights.grain.dam_boundary, {1.25F, 0.0F, 0.2F});
    visit("dam_most", weights.grain.dam_most, {0.82F, 1.0F, 1.0F});
    visit("ridge", weights.grain.ridge, {0.0F, 0.0F, 64.0F});
    visit("sideways", weights.grain.sideways, {3.0F, 4.0F, 8.0F});
    visit("steepest", weights.grain.steepest, {0.85F, 4.06F, 10.0F});
    visit("cell", weights.grain.cell, {16.0F, 32.0F, 16.0F});
    visit("least_area", weights.grain.least_area, {4.0F, 26.0F, 26.0F});
    visit("budget", weights.grain.budget, {1.0F, 1.0F, 0.0F});
    visit("warmth", weights.detail.warmth, {46.9F, 20.0F, 46.9F});
    visit("greenness", weights.detail.greenness, {22.0F, 45.7F, 92.6F});
    visit("roughness", weights.detail.roughness, {0.0F, 3.58F, 0.0F});
    visit("base", weights.detail.base, {290.0F, 36.3F, 290.0F});
    visit("sharpness", weights.detail.sharpness, {0.0F, 0.0769F, 0.0F});
    visit("neck", weights.detail.neck, {3220.0F, 1490.0F, 3220.0F});
    visit("neck_limit", weights.detail.neck_limit, {935.0F, 2070.0F, 935.0F});
    visit("flat", weights.detail.flat, {0.5F, 1.85F, 0.5F});
    visit("gate", weights.detail.gate, {23.3F, 2.07F, 100.0F});
    visit("gate_square", weights.detail.gate_square, {4.97F, 3.86F, 300.0F});
    visit("stray", weights.detail.stray, {14.1F, 0.133F, 0.0F});
    visit("large", weights.detail.large, {0.0893F, 0.00252F, 0.0893F});
    visit("halfway", weights.halfway, {100.0F, 17.3F, 100.0F});
    visit("settled", weights.settled, {0.01F, 14.0F, 0.01F});
    visit("fragment_level", weights.fragment_level, {0.0F, 0.0F, 0.1F});
}

FineWeights fine_weights(std::int64_t pixels) {
    constexpr float small_photo = 160'000, large_photo = 2'500'000;
    const float growth = fast_log(static_cast<float>(pixels) / small_photo);
    const float along = std::clamp(growth / fast_log(large_photo / small_photo), 0.0F, 1.0F);
    FineWeights weights{};
    for_each_constant(weights, [&](const char*, float& value, Fitted fitted) {
        value = fitted.small + along * (fitted.large - fitted.small);
    });
    weights.settled *= along;  // The objects' own borders stay good for a while.
    return weights;
}

FineWeights coarse_weights(std::int64_t pixels) {
    FineWeights weights = fine_weights(pixels);
    weights.grain = fine_weights(max_pixels).grain;
    weights.grain.budget = 0;
    return weights;
}

FineWeights fragment_weights() {
    FineWeights weights{};
    for_each_constant(weights,
                      [&](const char*, float& value, Fitted fitted) { value = fitted.fragments; });
    return weights;
}

}  // namespace leffort
