#pragma once

#include "support/runs.hpp"

namespace leffort {

/// The image whose labels are `rule(first's, second's)`, none of them over `label_count`.
template <class Rule>
[[nodiscard]] RunImage overlay(const RunImage& first, const RunImage& second, int label_count,
                               Rule rule) {
    RunImage result{first.width, first.height, label_count, {}};
    result.runs.reserve(first.runs.size() + second.runs.size());
    std::uint32_t row_start = 0;
    for (auto a = first.runs.begin(), b = second.runs.begin(); a != first.runs.end();) {
        const std::uint32_t end = std::min(a->end, b->end);
        append_run(result.runs, row_start, end, rule(a->label, b->label));
        if (end == row_start + first.width) row_start = end;
        a += a->end == end;
        b += b->end == end;
    }
    return result;
}

[[nodiscard]] inline std::int32_t label_at(const RunImage& image, Point pixel) {
    return label_at(image.runs, pixel.y * image.width + pixel.x);
}

/// Calls `visit(column, label)` for each of the rising `columns` in one row.
template <class Columns, class Visit>
void sample_row(const RunImage& image, int y, const Columns& columns, Visit visit) {
    const std::uint32_t start = y * image.width;
    auto run = std::partition_point(image.runs.begin(), image.runs.end(),
                                    [&](const Run& one) { return one.end <= start; });
    for (int column = 0; column < static_cast<int>(columns.size()); ++column) {
        while (run->end <= start + columns[column]) ++run;
        visit(column, run->label);
    }
}

}  // namespace leffort
