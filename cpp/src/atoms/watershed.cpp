#include "atoms/watershed.hpp"

#include "cues/smoothing.hpp"
#include "support/clones.hpp"
#include "support/neighbourhood.hpp"
#include "support/runs.hpp"

namespace leffort {
namespace {

/// Points each pixel at its lowest neighbour, or at itself. Ties go up, then left, so a plateau
/// drains to its corner and no cycle can form. Edges repeat, and a pixel never beats itself.
LEFFORT_CLONES void descend_row(const float* above, const float* middle, const float* below,
                                int width, std::int32_t start, std::int32_t* __restrict outlets) {
    const std::int32_t up = start == 0 ? 0 : -width;
    for (int x = 0; x < width; ++x) {
        const float left = middle[x - 1], right = middle[x + 1], over = above[x], under = below[x];
        const float later = std::min(std::min(right, under), middle[x]);
        std::int32_t move = under < middle[x] ? width : 0;
        move = right < std::min(under, middle[x]) ? 1 : move;
        const bool goes_left = (left <= later) & (x > 0);
        const float lowest = goes_left ? left : later;
        move = goes_left ? -1 : move;
        move = ((over <= lowest) & (up != 0)) ? up : move;
        outlets[x] = start + x + move;
    }
}

/// Replaces each outlet by the minimum that it drains to.
void follow_to_minima(std::int32_t* outlets, std::int32_t count, const Workers& workers) {
    // A sweep collapses the paths that run against it, with no branch to mispredict.
    for (bool settled = false; !settled;) {
        for (std::int32_t i = 0; i < count; ++i) outlets[i] = outlets[outlets[i]];
        workers.poll();
        std::int32_t changes = 0;
        for (std::int32_t i = count - 1; i >= 0; --i) {
            const std::int32_t next = outlets[outlets[i]];
            changes |= next ^ outlets[next];
            outlets[i] = next;
        }
        settled = changes == 0;
        workers.poll();
    }
}

}  // namespace

RunImage pixel_atoms(int width, int height) {
    RunImage atoms{width, height, width * height,
                   std::vector<Run>(static_cast<std::size_t>(width) * height)};
    for (std::int32_t label = 1; label <= atoms.label_count; ++label) {
        atoms.runs[label - 1] = {static_cast<std::uint32_t>(label), label};
    }
    return atoms;
}

RunImage basin_atoms(const Cues& cues, const Workers& workers) {
    const int width = cues.width();
    const Grid<float> heights = smoothed(cues.detected.boundary, workers);
    Labels outlets(width, cues.height());
    workers.for_rows(width, cues.height(), [&](int first, int last) {
        RowWindow<float> window(heights);
        for (int y = first; y < last; ++y) {
            window.move_to(y);
            descend_row(window.above(), window.middle(), window.below(), width, y * width,
                        outlets.row(y));
        }
    });
    follow_to_minima(outlets.data(), static_cast<std::int32_t>(outlets.size()), workers);

    // A minimum's own entry is free now, and holds the basin's number, negated.
    RunImage atoms = to_runs(outlets.view());
    atoms.label_count = 0;
    for (Run& run : atoms.runs) {
        std::int32_t& number = outlets.data()[run.label];
        if (number >= 0) number = -++atoms.label_count;
        run.label = -number;
    }
    return atoms;
}

}  // namespace leffort
