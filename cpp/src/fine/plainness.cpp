#include "fine/plainness.hpp"

namespace leffort {

Plainness::Plainness(const PatchGraph& atoms) : overrules_(true) {
    // The share of the area whose atoms differ from their neighbours only by noise.
    constexpr double in_photos = 0.5, in_drawings = 0.75;
    constexpr std::size_t samples = 4096;
    double plain = 1, all = 1;
    for (std::size_t index = 0; index < atoms.borders.size();
         index += atoms.borders.size() / samples + 1) {
        const auto [first, second] = atoms.borders[index].regions;
        const Patch &a = atoms.regions[first].data, &b = atoms.regions[second].data;
        const float area = std::min(a.area, b.area), grain = std::min(a.look[3], b.look[3]);
        all += area;
        if (color_gap(a, b) < 1 + 0.15F * grain * grain) plain += area;
    }
    lenience_ = std::clamp(
        static_cast<float>((plain / all - in_photos) / (in_drawings - in_photos)), 0.0F, 1.0F);
}

float Plainness::level(float of_objects, const Patch& a, const Patch& b, const Seam& seam) const {
    if (!overrules_) return of_objects;
    constexpr float speck_area = 24;
    const Patch &small = a.area < b.area ? a : b, &large = a.area < b.area ? b : a;
    const float slope = seam.slope / seam.length, grain = std::min(a.look[3], b.look[3]);
    const float spread = large.scatter / large.area;
    float step = 0;
    for (int channel = 0; channel < 3; ++channel) {
        step += std::abs(a.look[channel] - b.look[channel]);
    }

    // Blended pixels lie in specks, in hairlines between two regions, and in thin lines whose
    // colour is only part of the way across.
    const bool is_hairline = small.area < 0.6F * small.perimeter &&
                             seam.length < 0.7F * small.perimeter && step < 1.2F * slope;
    const bool is_partway = thickness(a, b, seam) < 2.5F && step < 0.62F * slope;
    const bool is_blend = small.area < speck_area || is_hairline || is_partway;
    if (is_blend && spread + grain * grain < lenience_ * 0.04F * slope * slope) return 0;

    // A step that is sharp, and far beyond the variation on either side, is a border.
    const float sharp = std::min(1.0F, slope / (step + 1));
    const float doubt =
        200 * (2 - 1.8F * lenience_ + spread + 0.1F * (small.scatter / small.area + grain * grain));
    const float contrast =
        std::max(color_gap(a, b) * sharp * sharp, lenience_ * line_between(a, b, seam));
    const float clarity = contrast / doubt * small.area / (small.area + speck_area);
    const float visible = visibility(a, b, seam);
    return std::max(visible * visible * of_objects,
                    0.95F * clarity * clarity / (1 + clarity * clarity));
}

}  // namespace leffort
