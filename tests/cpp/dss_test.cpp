#include "effort/dss.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <bitset>
#include <cstdlib>

using namespace leffort;

namespace {

/// The definition: tries every slope.
bool is_straight(const std::vector<Step>& steps) {
    std::bitset<4> used;
    std::vector<Point> corners{{}};
    for (const Step step : steps) {
        used.set(step);
        corners.push_back(moved(corners.back(), step));
    }
    if ((used[0] && used[2]) || (used[1] && used[3])) return false;
    const auto size = static_cast<int>(steps.size());
    for (int a = 0; a <= size; ++a) {
        for (int b = 0; b <= size; ++b) {
            int low = 0, high = 0;
            for (const Point corner : corners) {
                const int offset = a * std::abs(corner.x) - b * std::abs(corner.y);
                low = std::min(low, offset);
                high = std::max(high, offset);
            }
            if (high - low < a + b) return true;
        }
    }
    return false;
}

int check_extensions(const StraightSegment& segment, std::vector<Step>& steps) {
    int checked = 0;
    for (Step step = 0; step < 4 && steps.size() < 18; ++step) {
        StraightSegment longer = segment;
        steps.push_back(step);
        const bool straight = longer.extend(step);
        REQUIRE(straight == is_straight(steps));
        checked += 1 + (straight ? check_extensions(longer, steps) : 0);
        steps.pop_back();
    }
    return checked;
}

}  // namespace

TEST_CASE(
    "recognition agrees with brute force on every way to extend a straight run, up to 18 cracks") {
    for (Step first = 0; first < 4; ++first) {
        std::vector<Step> steps{first};
        CHECK(check_extensions(StraightSegment(first), steps) > 10'000);
    }
}
