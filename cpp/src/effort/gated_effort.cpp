#include "effort/gated_effort.hpp"

#include <algorithm>

namespace leffort {

GatedEffort::GatedEffort(const Cues& cues, std::size_t atom_count, const Weights& weights)
    : SharedEffort(cues, atom_count), price_(weights, cues.lab[0].size()) {}

void GatedEffort::add_run(Region& region, std::int64_t final_area, int y, int x, int end_x) {
    SharedEffort::add_run(region, final_area, y, x, end_x);
    const std::uint8_t *lightness = cues_.lab[0].row(y), *a = cues_.lab[1].row(y),
                       *b = cues_.lab[2].row(y);
    const Grid<float>& embedding = cues_.detected.embedding;
    constexpr int stride = BoundaryCues::embedding_stride;
    constexpr int embedding_size = BoundaryCues::embedding_size;
    region.body.area = static_cast<float>(final_area);
    auto sums = region.body.embedding;
    std::uint64_t packed = 0;  // Three sums at once.
    const auto unpack = [&] {
        for (int channel = 0; channel < 3; ++channel) {
            region.body.color[channel] += static_cast<float>(packed >> 20 * channel & 0xfffffU);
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
    region.body.embedding = sums;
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

void GatedEffort::unite(Region& kept, const Region& gone, const Border& between) {
    SharedEffort::unite(kept, gone, between);
    GatedCost::unite(kept.body, gone.body, between.edge());
}

void GatedEffort::join(Border& kept, const Border& gone) {
    SharedEffort::join(kept, gone);
    kept.length += gone.length;
    kept.support += gone.support;
    kept.squared_strength += gone.squared_strength;
}

GatedCost::Evidence GatedEffort::evidence(const Region& a, const Region& b,
                                          const Border& border) const {
    return price_.evidence(a.body, b.body, border.edge(), histograms_.entropy_rise(a, b),
                           tracing(border));
}

}  // namespace leffort
