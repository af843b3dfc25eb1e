#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "leffort/image.hpp"
#include "support/workers.hpp"

namespace leffort {

/// A move along one crack: east, south, west or north. Adding 1 turns right on the screen.
using Step = std::uint8_t;
inline constexpr std::array<int, 4> step_x{1, 0, -1, 0};
inline constexpr std::array<int, 4> step_y{0, 1, 0, -1};

inline Step reversed(Step step) { return step ^ 2U; }
inline Point moved(Point corner, Step step) {
    return {corner.x + step_x[step], corner.y + step_y[step]};
}

/// The pixel to the right of the crack that leaves `corner` by `step`.
inline Point right_of(Point corner, Step step) {
    return {corner.x - ((step + 1) >> 1 & 1), corner.y - (step >> 1)};
}
inline Point left_of(Point corner, Step step) { return right_of(corner, (step + 3) & 3); }

/// The cracks between two labels from one junction to the next, or round a loop that has none.
struct Chain {
    Point start;
    Point end;
    std::int32_t left;
    std::int32_t right;
    const Step* steps;  ///< Valid only while the chain is being visited.
    int length;
};

/// Walks every crack of a label image once. The frame is a border with label 0, and the image's
/// corners are junctions. Chains start at junctions in raster order, trying east, south, west and
/// north in turn; a loop starts eastward from its first corner in raster order.
class ChainTracer {
public:
    ChainTracer(LabelView labels, const Workers& workers);

    template <class Visit>
    void for_each(Visit&& visit) {
        for (const std::uint8_t wanted : {junction, std::uint8_t{1}}) {
            for (int y = 0; y < corners_.height(); ++y) {
                if (y % 64 == 0) workers_.poll();
                const std::uint8_t* row = corners_.row(y);
                for (int x = next_with(y, 0, wanted); x < corners_.width();
                     x = next_with(y, x + 1, wanted)) {
                    while ((row[x] & open_cracks) != 0) visit(trace({x, y}));
                }
            }
        }
    }

private:
    static constexpr std::uint8_t open_cracks = 15;  // A bit for each step not yet walked.
    static constexpr std::uint8_t junction = 16;

    [[nodiscard]] int next_with(int y, int x, std::uint8_t bit) const;
    [[nodiscard]] std::int32_t label_at(Point pixel) const;
    Chain trace(Point start);

    LabelView labels_;
    const Workers& workers_;
    Grid<std::uint8_t> corners_;
    std::vector<Step> steps_;
};

/// The inner chains of an image in which every pixel has its own label, in the tracer's order.
template <class Visit>
void for_each_crack(LabelView labels, const Workers& workers, Visit&& visit) {
    static constexpr Step east = 0, south = 1;
    for (int y = 0; y < labels.height; ++y) {
        if (y % 64 == 0) workers.poll();
        const std::int32_t *row = labels.row(y), *above = labels.row(std::max(y - 1, 0));
        for (int x = 0; x < labels.width; ++x) {
            if (y > 0) visit(Chain{{x, y}, {x + 1, y}, above[x], row[x], &east, 1});
            if (x > 0) visit(Chain{{x, y}, {x, y + 1}, row[x], row[x - 1], &south, 1});
        }
    }
}

}  // namespace leffort
