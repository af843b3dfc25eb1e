#pragma once

#include <array>
#include <utility>

#include "support/runs.hpp"

namespace leffort {

/// The image whose labels are `rule(first's, second's)`, none of them over `label_count`.
template <class Rule>
[[nodiscard]] RunImage overlay(const RunImage& first, const RunImage& second, int label_count,
                               Rule rule) {
    RunImage result{first.width, first.height, label_count, {}};
    result.runs.resize(first.runs.size() + second.runs.size());
    Run* past = result.runs.data();
    const Run *a = first.runs.data(), *b = second.runs.data();
    for (std::uint32_t y = 0, end = 0; y < static_cast<std::uint32_t>(first.height); ++y) {
        for (std::int32_t previous = -1; end < (y + 1) * first.width;) {
            const std::int32_t label = rule(a->label, b->label);
            end = std::min(a->end, b->end);
            a += a->end == end;
            b += b->end == end;
            past += label != std::exchange(previous, label);
            past[-1] = {end, label};
        }
    }
    result.runs.resize(past - result.runs.data());
    return result;
}

[[nodiscard]] inline std::int32_t label_at(const RunImage& image, Point pixel) {
    return label_at(image.runs, pixel.y * image.width + pixel.x);
}

/// Calls `visit(column, label)` for each of the rising `columns` in one row.
template <std::size_t size, class Visit>
void sample_row(const RunImage& image, int y, const std::array<int, size>& columns, Visit visit) {
    const std::uint32_t start = y * image.width;
    // Each run paints a whole row, and the next overwrites the excess, which needs no branch.
    std::array<std::int32_t, 2 * size> labels;
    const Run* run = run_at(image.runs, start + columns[0]);
    for (int done = 0; done < static_cast<int>(size); ++run) {
        const auto [end, label] = *run;
        std::fill_n(&labels[done], size, label);
        done = 0;
        for (const int x : columns) done += x < static_cast<int>(end - start);
    }
    for (int column = 0; column < static_cast<int>(size); ++column) visit(column, labels[column]);
}

}  // namespace leffort
