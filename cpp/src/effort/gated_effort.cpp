#include "effort/gated_effort.hpp"

#include <algorithm>
#include <cmath>

namespace leffort {
namespace {

constexpr int features = GatedEffort::feature_count;
constexpr int hidden = GatedEffort::hidden_count;
constexpr int terms = GatedEffort::term_count;
constexpr int embedding_size = BoundaryCues::embedding_size;

LEFFORT_NARROW_CLONES void open_gates(const float* inputs, const GatedEffort::Weights& weights,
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

float embedding_gap(const GatedEffort::Region& a, const GatedEffort::Region& b) {
    const float per_a = 1 / static_cast<float>(a.area), per_b = 1 / static_cast<float>(b.area);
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

GatedEffort::GatedEffort(const Cues& cues, std::size_t atom_count, const Weights& weights)
    : SharedEffort(cues, atom_count), weights_(weights) {}

void GatedEffort::add_run(Region& region, std::int64_t final_area, int y, int x, int end_x) {
    SharedEffort::add_run(region, final_area, y, x, end_x);
    const std::uint8_t *lightness = cues_.lab[0].row(y), *a = cues_.lab[1].row(y),
                       *b = cues_.lab[2].row(y);
    const Grid<float>& embedding = cues_.detected.embedding;
    constexpr int stride = BoundaryCues::embedding_stride;
    auto sums = region.embedding;
    std::uint64_t packed = 0;  // Three sums at once.
    const auto unpack = [&] {
        for (int channel = 0; channel < 3; ++channel) {
            region.lab[channel] += static_cast<float>(packed >> 20 * channel & 0xfffffU);
        }
        packed = 0;
    };
    while (x < end_x) {
        const int cell = x / stride;
        const int cell_end = std::min(end_x, (cell + 1) * stride);
        if (!embedding.empty()) {
            const float* vector = embedding.row(y / stride) + std::ptrdiff_t{cell} * embedding_size;
            for (int i = 0; i < embedding_size; ++i) {
                sums[i] += static_cast<float>(cell_end - x) * vector[i];
            }
        }
        for (; x < cell_end; ++x) {
            packed += lightness[x] | std::uint64_t{a[x]} << 20U | std::uint64_t{b[x]} << 40U;
        }
        if (x % 2048 == 0) unpack();
    }
    unpack();
    region.embedding = sums;
}

GatedEffort::Border GatedEffort::measure(const Chain& chain) {
    const Grid<float>& support = cues_.detected.support;
    const auto support_at = [&](Point pixel) {
        return support.row(pixel.y /
                           BoundaryCues::support_stride)[pixel.x / BoundaryCues::support_stride];
    };
    float supported = 0;
    float squares = 0;
    const auto shared = SharedEffort::measure(chain, [&](Point left, Point right, float strength) {
        supported += support.empty() ? strength : (support_at(left) + support_at(right)) / 2;
        squares += strength * strength;
    });
    return {shared, static_cast<float>(chain.length), supported, squares};
}

void GatedEffort::introduce(Region& a, Region& b, const Border& border) {
    for (Region* region : {&a, &b}) {
        region->perimeter += border.length;
        region->perimeter_strength += border.strength;
    }
}

void GatedEffort::unite(Region& kept, const Region& gone, const Border& between) {
    SharedEffort::unite(kept, gone, between);
    for (int i = 0; i < embedding_size; ++i) kept.embedding[i] += gone.embedding[i];
    for (int i = 0; i < 3; ++i) kept.lab[i] += gone.lab[i];
    kept.perimeter += gone.perimeter - 2 * between.length;
    kept.perimeter_strength += gone.perimeter_strength - 2 * between.strength;
}

void GatedEffort::join(Border& kept, const Border& gone) {
    SharedEffort::join(kept, gone);
    kept.length += gone.length;
    kept.support += gone.support;
    kept.squared_strength += gone.squared_strength;
}

GatedEffort::Evidence GatedEffort::evidence(const Region& a, const Region& b,
                                            const Border& border) const {
    const Region& small = a.area <= b.area ? a : b;
    const Region& large = a.area <= b.area ? b : a;
    const auto small_area = static_cast<float>(small.area),
               large_area = static_cast<float>(large.area);
    const float harmonic = small_area * large_area / (small_area + large_area);
    const auto lab_gap = [&](int channel) {
        return std::abs(small.lab[channel] / small_area - large.lab[channel] / large_area);
    };
    const auto share = [](float part, float whole) {
        return std::clamp(part / std::max(whole, 1.0F), 0.0F, 1.0F);
    };
    // Past the sizes that it was fitted on, the network must not extrapolate.
    const auto seen_area = [&](float area) { return std::min(area * zoom_ * zoom_, 150'000.0F); };

    const Tracing trace = tracing(border);
    const EntropyRise rise = histograms_.entropy_rise(a, b);
    const float gap = embedding_gap(a, b);
    const float strength = share(border.strength, border.length);
    const float support = share(border.support, border.length);
    const float spread =
        std::max(border.squared_strength / border.length - strength * strength, 0.0F);
    const float length = border.length * zoom_;
    // The small constants keep each logarithm in range.
    return {{
                strength + 0.005F,                                         // strength
                1.05F - strength,                                          // weakness
                spread + 0.002F,                                           // strength_variance
                support + 0.005F,                                          // support
                border.contrast / border.length + 1,                       // contrast
                lab_gap(0) + 2,                                            // lightness_gap
                lab_gap(1) + lab_gap(2) + 2,                               // chroma_gap
                rise.color / harmonic + 0.05F,                             // color_entropy
                rise.texture / harmonic + 0.02F,                           // texture_entropy
                gap + 0.1F,                                                // embedding_gap
                seen_area(small_area),                                     // small_area
                seen_area(large_area),                                     // large_area
                std::min(length, 2000.0F),                                 // length
                share(border.length, small.perimeter) + 0.01F,             // share_of_outline
                share(small.perimeter_strength, small.perimeter) + 0.02F,  // small_outline_strength
                share(large.perimeter_strength, large.perimeter) + 0.02F,  // large_outline_strength
            },
            {std::max(border.strength, 0.0F) * zoom_, border.contrast * zoom_,
             rise.color * zoom_ * zoom_, rise.texture * zoom_ * zoom_, gap * length},
            length,
            trace.load(1, 0) - border.length,
            trace.corners};
}

float GatedEffort::cost(const Region& a, const Region& b, const Border& border) const {
    const Evidence pair = evidence(a, b, border);
    float gates[8];
    open_gates(pair.features.data(), weights_, gates);
    float description = 0;
    for (int term = 0; term < terms; ++term) description += gates[term] * pair.terms[term];
    return description /
           (pair.length + weights_.end_share * pair.ends + weights_.corner_share * pair.corners);
}

}  // namespace leffort
