#include "effort/corners.hpp"

#include <array>
#include <cmath>

#include "effort/dss.hpp"

namespace leffort {
namespace {

constexpr std::array<double, 15> bin_weights{1.0,     12.5677, 25.0774, 25.0774, 25.0774,
                                             25.0774, 28.5677, 28.5677, 28.5677, 28.5677,
                                             28.5677, 45.7290, 45.7290, 45.7290, 45.7290};

/// cos((2k + 1) pi / 32) for k = 1 to 14: the edges between the bins.
constexpr std::array<double, 14> edge_cosines{
    0.956940335732209,  0.881921264348355,  0.773010453362737,  0.634393284163645,
    0.471396736825998,  0.290284677254462,  0.098017140329561,  -0.098017140329561,
    -0.290284677254462, -0.471396736825998, -0.634393284163645, -0.773010453362737,
    -0.881921264348355, -0.956940335732209};

double dot(Point a, Point b) { return 1.0 * a.x * b.x + 1.0 * a.y * b.y; }

double extra_weight(Point before, Point after) {
    return bin_weights[corner_bin(before, after) - 1] - 1;
}

}  // namespace

int corner_bin(Point before, Point after) {
    const double cosine = dot(before, after) / std::sqrt(dot(before, before) * dot(after, after));
    int bin = 1;
    for (const double edge : edge_cosines) bin += cosine <= edge;
    return bin;
}

double corner_weight(const Step* steps, std::size_t length, bool closed) {
    double weight = 0;
    Point first;
    Point previous;
    for (std::size_t index = 0; index < length;) {
        const bool starts_curve = index == 0;
        StraightSegment segment(steps[index++]);
        while (index < length && segment.extend(steps[index])) ++index;
        if (starts_curve) {
            first = segment.chord();
        } else {
            weight += extra_weight(previous, segment.chord());
        }
        previous = segment.chord();
    }
    return closed ? weight + extra_weight(previous, first) : weight;
}

}  // namespace leffort
