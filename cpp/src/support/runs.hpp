#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "leffort/image.hpp"

namespace leffort {

using Run = RunImage::Run;

/// Extends the runs to raster index `end`, never joining across the row that starts at `row_start`.
inline void append_run(std::vector<Run>& runs, std::uint32_t row_start, std::uint32_t end,
                       std::int32_t label) {
    if (!runs.empty() && runs.back().label == label && runs.back().end > row_start) {
        runs.back().end = end;
    } else {
        runs.push_back({end, label});
    }
}

/// The run that holds the pixel with this raster index.
inline const Run* run_at(const std::vector<Run>& runs, std::uint32_t pixel) {
    const auto is_before = [&](const Run& run) { return run.end <= pixel; };
    return &*std::partition_point(runs.begin(), runs.end(), is_before);
}
inline std::int32_t label_at(const std::vector<Run>& runs, std::uint32_t pixel) {
    return run_at(runs, pixel)->label;
}

/// Calls `visit(y, first_x, end_x, label)` for each run.
template <class Visit>
void for_each_run(const RunImage& image, Visit&& visit) {
    int x = 0;
    int y = 0;
    std::uint32_t start = 0;
    for (const Run& run : image.runs) {
        const int end_x = x + static_cast<int>(run.end - start);
        visit(y, x, end_x, run.label);
        start = run.end;
        x = end_x == image.width ? 0 : end_x;
        y += end_x == image.width;
    }
}

/// Calls `visit(a, b, cracks)` with the indices of each two runs that touch; a comes first.
template <class Visit>
void for_each_contact(const RunImage& image, Visit&& visit) {
    const auto width = static_cast<std::uint32_t>(image.width);
    const std::vector<Run>& runs = image.runs;
    std::uint32_t row_end = width;
    std::uint32_t position = width;
    std::int32_t above = 0;
    for (std::int32_t index = 0; index < static_cast<std::int32_t>(runs.size()); ++index) {
        while (position < runs[index].end) {
            const std::uint32_t above_end = runs[above].end + width;
            const std::uint32_t end = std::min(above_end, runs[index].end);
            visit(above, index, end - position);
            above += end == above_end;
            position = end;
        }
        if (runs[index].end == row_end) {
            row_end += width;
        } else {
            visit(index, index + 1, 1U);
        }
    }
}

/// Keeps the labels as they are; `label_count` becomes the largest.
[[nodiscard]] RunImage to_runs(LabelView labels);
/// The same for a caller's labels, refusing those that could not index a table of sane size.
[[nodiscard]] RunImage checked_runs(LabelView labels);

/// The image in which each label l has become `table[l]`.
[[nodiscard]] Labels paint(const RunImage& image, const std::vector<std::int32_t>& table);
[[nodiscard]] Labels paint(const RunImage& image);
/// Appends whole rows of runs, joining those that come to share a label.
void append_relabelled(const std::vector<Run>& runs, const std::int32_t* table, RunImage& image);
[[nodiscard]] RunImage relabel(const RunImage& image, const std::vector<std::int32_t>& table);

/// Gives each 4-connected piece of a label its own number, in raster order. Returns each piece's
/// former label.
std::vector<std::int32_t> separate_pieces(RunImage& image);

/// Sets the label to 0 outside the mask.
[[nodiscard]] RunImage masked(const RunImage& image, MaskView mask);

/// Pixels for each label, 0 included.
[[nodiscard]] std::vector<std::int64_t> label_areas(const RunImage& image);

struct Contact {
    std::int32_t first;  ///< The lower label.
    std::int32_t second;
    std::int64_t cracks;
};

/// Each pair of touching regions once, sorted by label.
[[nodiscard]] std::vector<Contact> label_contacts(const RunImage& image);

}  // namespace leffort
