#include "leffort/tracing_load.hpp"

#include <cstdlib>

#include "effort/corners.hpp"
#include "support/checks.hpp"

namespace leffort {

double tracing_load(const std::vector<Point>& curve) {
    std::vector<Step> steps;
    for (std::size_t index = 1; index < curve.size(); ++index) {
        const std::int64_t across = std::int64_t{curve[index].x} - curve[index - 1].x;
        const std::int64_t down = std::int64_t{curve[index].y} - curve[index - 1].y;
        if (across != 0 && down != 0) {
            refuse("points ", index - 1, " and ", index,
                   " of the curve share neither a row nor a column; a lattice curve has no slanted "
                   "steps");
        }
        const std::int64_t count = std::abs(across + down);
        if (count + static_cast<std::int64_t>(steps.size()) > max_pixels) {
            refuse("the curve is longer than the limit of ", max_pixels, " steps");
        }
        steps.insert(steps.end(), count, static_cast<Step>((down != 0) + 2 * (across + down < 0)));
    }
    if (steps.empty()) refuse("the curve needs at least two different points");
    const bool closed = curve.front() == curve.back();
    const auto length = static_cast<double>(steps.size());
    return length +
           corner_weight(steps.data(), steps.size(), closed) *
               corner_gate(static_cast<float>(length)) +
           (closed ? 0 : 2 * end_weight) + curve_weight;
}

}  // namespace leffort
