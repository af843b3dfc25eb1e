#include "evaluation/contour_map.hpp"

#include <algorithm>
#include <vector>

#include "support/union_find.hpp"

namespace leffort {

Labels cut_contour_map(MaskView open) {
    struct Span {
        int y, first, end;
    };
    std::vector<Span> spans;
    for (int y = 0; y < open.height; ++y) {
        const std::uint8_t *row = open.row(y), *row_end = row + open.width;
        for (const std::uint8_t* first = row; first != row_end;) {
            const std::uint8_t* end = std::find(first, row_end, 0);
            if (end != first) {
                spans.push_back({y, static_cast<int>(first - row), static_cast<int>(end - row)});
            }
            first = end == row_end ? end : end + 1;
        }
    }
    const auto count = static_cast<std::int32_t>(spans.size());
    UnionFind pieces(spans.size());
    for (std::int32_t index = 0, above = 0; index < count; ++index) {
        const Span& span = spans[index];
        while (spans[above].y < span.y - 1 ||
               (spans[above].y < span.y && spans[above].end < span.first)) {
            ++above;
        }
        for (std::int32_t other = above; spans[other].y < span.y && spans[other].first <= span.end;
             ++other) {
            pieces.unite(other, index);
        }
    }
    Labels labels(open.width / 2, open.height / 2);
    std::fill_n(labels.data(), labels.size(), 0);
    std::vector<std::int32_t> numbers(spans.size());
    std::int32_t last = 0;
    for (std::int32_t index = 0; index < count; ++index) {
        const Span& span = spans[index];
        if (span.y % 2 == 0 || span.first / 2 == span.end / 2) continue;
        std::int32_t& number = numbers[pieces.find(index)];
        if (number == 0) number = ++last;
        std::int32_t* row = labels.row(span.y / 2);
        std::fill(row + span.first / 2, row + span.end / 2, number);
    }
    return labels;
}

}  // namespace leffort
