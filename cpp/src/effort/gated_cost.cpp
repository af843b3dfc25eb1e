#include "effort/gated_cost.hpp"

#include <algorithm>
#include <cmath>

namespace leffort {
namespace {

constexpr int features = GatedCost::feature_count;
constexpr int hidden = GatedCost::hidden_count;
constexpr int terms = GatedCost::term_count;
constexpr int embedding_size = BoundaryCues::embedding_size;

LEFFORT_NARROW_CLONES void open_gates(const float* inputs, const GatedCost::Weights& weights,
                                      float* __restrict gates) {
    float logs[features], units[hidden];
    for (int i = 0; i < features; ++i) logs[i] = fast_log(inputs[i]);
    // Several partial sums, since each addition waits for the one before.
    for (int unit = 0; unit < hidden; ++unit) {
        float parts[2] = {weights.hidden_biases[unit], 0};
        for (int i = 0; i < features; i += 2) {
            parts[0] += logs[i] * weights.by_feature[i][unit];
            parts[1] += logs[i + 1] * weights.by_feature[i + 1][unit];
        }
        units[unit] = std::max(parts[0] + parts[1], 0.0F);
    }
    for (int term = 0; term < 8; ++term) {
        float parts[4] = {weights.term_biases[term], 0, 0, 0};
#pragma GCC unroll 24
        for (int unit = 0; unit < hidden; ++unit) {
            parts[unit % 4] += units[unit] * weights.by_unit[unit][term];
        }
        gates[term] = fast_exp((parts[0] + parts[1]) + (parts[2] + parts[3]));
    }
}

float embedding_gap(const GatedCost::Body& a, const GatedCost::Body& b) {
    const float per_a = 1 / a.area, per_b = 1 / b.area;
    std::array<float, 4> squares{};
    for (int i = 0; i < embedding_size; i += 4) {
        for (int lane = 0; lane < 4; ++lane) {
            const float difference = a.embedding[i + lane] * per_a - b.embedding[i + lane] * per_b;
            squares[lane] += difference * difference;
        }
    }
    return std::sqrt((squares[0] + squares[1]) + (squares[2] + squares[3]));
}

}  // namespace

void GatedCost::introduce(Body& a, Body& b, const Edge& edge) {
    for (Body* region : {&a, &b}) {
        region->perimeter += edge.length;
        region->perimeter_strength += edge.strength;
    }
}

void GatedCost::unite(Body& kept, const Body& gone, const Edge& between) {
    for (int i = 0; i < embedding_size; ++i) kept.embedding[i] += gone.embedding[i];
    for (int i = 0; i < 3; ++i) kept.color[i] += gone.color[i];
    kept.area += gone.area;
    kept.perimeter += gone.perimeter - 2 * between.length;
    kept.perimeter_strength += gone.perimeter_strength - 2 * between.strength;
}

GatedCost::Evidence GatedCost::evidence(const Body& a, const Body& b, const Edge& edge,
                                        EntropyRise rise, const Tracing& trace) const {
    const Body& small = a.area <= b.area ? a : b;
    const Body& large = a.area <= b.area ? b : a;
    const float harmonic = small.area * large.area / (small.area + large.area);
    const auto color_gap = [&](int channel) {
        return std::abs(small.color[channel] / small.area - large.color[channel] / large.area);
    };
    const auto share = [](float part, float whole) {
        return std::clamp(part / std::max(whole, 1.0F), 0.0F, 1.0F);
    };
    // Past the sizes that it was fitted on, the network must not extrapolate.
    const auto seen_area = [&](float area) { return std::min(area * zoom_ * zoom_, 150'000.0F); };

    const float gap = embedding_gap(a, b);
    const float strength = share(edge.strength, edge.length);
    const float support = share(edge.support, edge.length);
    const float spread = std::max(edge.squared_strength / edge.length - strength * strength, 0.0F);
    const float length = edge.length * zoom_;
    // The small constants keep each logarithm in range.
    return {{
                strength + 0.005F,                                         // strength
                1.05F - strength,                                          // weakness
                spread + 0.002F,                                           // strength_variance
                support + 0.005F,                                          // support
                edge.contrast / edge.length + 1,                           // contrast
                color_gap(0) + 2,                                          // lightness_gap
                color_gap(1) + color_gap(2) + 2,                           // chroma_gap
                rise.color / harmonic + 0.05F,                             // color_entropy
                rise.texture / harmonic + 0.02F,                           // texture_entropy
                gap + 0.1F,                                                // embedding_gap
                seen_area(small.area),                                     // small_area
                seen_area(large.area),                                     // large_area
                std::min(length, 2000.0F),                                 // length
                share(edge.length, small.perimeter) + 0.01F,               // share_of_outline
                share(small.perimeter_strength, small.perimeter) + 0.02F,  // small_outline_strength
                share(large.perimeter_strength, large.perimeter) + 0.02F,  // large_outline_strength
            },
            {std::max(edge.strength, 0.0F) * zoom_, edge.contrast * zoom_,
             rise.color * zoom_ * zoom_, rise.texture * zoom_ * zoom_, gap * length},
            length,
            trace.load(1, 0) - edge.length,
            trace.corners};
}

float GatedCost::operator()(const Evidence& pair) const {
    float gates[8];
    open_gates(pair.features.data(), weights_, gates);
    float description = 0;
    for (int term = 0; term < terms; ++term) description += gates[term] * pair.terms[term];
    return description /
           (pair.length + weights_.end_share * pair.ends + weights_.corner_share * pair.corners);
}

}  // namespace leffort
