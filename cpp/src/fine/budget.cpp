#include "fine/budget.hpp"

#include <algorithm>

#include "fine/drainage.hpp"

namespace leffort {
namespace {

constexpr int strips = 8;
constexpr int strip_rows = 6;

float basins_per_pixel(Grain grain, const Canvas& canvas, const Guide& guide) {
    grain.ridge = 0;  // A caller's map is no substitute for the photo's own detail.
    const int width = canvas.photo.width;
    std::int64_t bottoms = 0;
    for (int strip = 0; strip < strips; ++strip) {
        Drainage drainage(canvas, guide, grain,
                          canvas.photo.height / (2 * strips) * (2 * strip + 1));
        for (int row = 0; row < strip_rows; ++row) {
            const std::uint8_t* outlets = drainage.next().outlets;
            bottoms += std::count(outlets, outlets + width, Drainage::stays);
        }
    }
    return static_cast<float>(bottoms) / strips / strip_rows / static_cast<float>(width);
}

}  // namespace

Grain within_budget(const Grain& grain, const Canvas& canvas, const Guide& guide) {
    constexpr float fewest_pixels = 500'000, basins_for_any = 22'000, pixels_a_basin = 200;
    const auto pixels = static_cast<float>(canvas.photo.width * canvas.photo.height);
    if (grain.budget == 0 || pixels < fewest_pixels ||
        canvas.photo.height < 2 * strips * strip_rows)
        return grain;
    const float budget = grain.budget * (basins_for_any / pixels + 1 / pixels_a_basin);

    // Steps down until the budget is passed, and then interpolates.
    float factor = 1, count = basins_per_pixel(grain, canvas, guide);
    for (const float next : {0.6F, 0.35F, 0.2F}) {
        if (count >= budget) break;
        const float more = basins_per_pixel(grain.coarsened(next), canvas, guide);
        factor += (next - factor) * (more > budget ? (budget - count) / (more - count) : 1);
        count = more;
    }
    return grain.coarsened(factor);
}

}  // namespace leffort
