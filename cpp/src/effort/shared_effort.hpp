#pragma once

#include <algorithm>
#include <cmath>

#include "cues/cues.hpp"
#include "effort/curves.hpp"
#include "effort/histograms.hpp"
#include "leffort/options.hpp"

namespace leffort {

/// Lengths in a thumbnail count as they would at the default working size.
inline float zoom_for(std::size_t pixels) {
    const auto usual = static_cast<float>(default_working_megapixels * 1e6);
    return std::sqrt(std::clamp(usual / static_cast<float>(pixels), 1.0F, 256.0F));
}

/// What every cost needs: word histograms for regions; regularity and curves for borders.
/// A cost derives from this and adds `cost(a, b, border)`.
class SharedEffort {
public:
    using Region = WordHistograms::Region;
    struct Border {
        float strength = 0;  ///< Boundary strength, summed over the cracks.
        float contrast = 0;  ///< Lab distance, likewise.
        CurveStore::Handle curves = 0;
    };

    SharedEffort(const Cues& cues, std::size_t atom_count)
        : cues_(cues),
          histograms_(atom_count),
          curves_(cues.width(), 2 * atom_count),
          zoom_(zoom_for(cues.lab[0].size())) {}

    void add_run(Region& region, std::int64_t final_area, int y, int x, int end_x) {
        histograms_.add(region, final_area, cues_.color_words.row(y) + x,
                        cues_.texture_words.row(y) + x, end_x - x);
    }
    Border measure(const Chain& chain) {
        return measure(chain, [](Point, Point, float) {});
    }
    static void introduce(Region&, Region&, const Border&) {}

    void unite(Region& kept, const Region& gone, const Border&) { histograms_.unite(kept, gone); }
    void join(Border& kept, const Border& gone) {
        kept.strength += gone.strength;
        kept.contrast += gone.contrast;
        kept.curves = curves_.join(kept.curves, gone.curves);
    }

    [[nodiscard]] Tracing tracing(const Border& border) const {
        return curves_.tracing(border.curves);
    }

protected:
    /// Also calls `visit(left, right, strength)` for each crack.
    template <class Visit>
    Border measure(const Chain& chain, Visit&& visit) {
        Border border{0, 0, curves_.add(chain)};
        const int width = cues_.width();
        const float* boundary = cues_.detected.boundary.data();
        Point corner = chain.start;
        for (int index = 0; index < chain.length; ++index) {
            const Step step = chain.steps[index];
            const Point left = left_of(corner, step), right = right_of(corner, step);
            const std::ptrdiff_t a = left.y * width + left.x, b = right.y * width + right.x;
            const float contrast = lab_distance(cues_.lab, a, b);
            const float strength = (boundary[a] + boundary[b]) / 2;
            border.strength += strength;
            border.contrast += contrast;
            visit(left, right, strength);
            corner = moved(corner, step);
        }
        return border;
    }

    const Cues& cues_;
    WordHistograms histograms_;
    CurveStore curves_;
    float zoom_;
};

}  // namespace leffort
