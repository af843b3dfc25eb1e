#include "scale/working_size.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "support/clones.hpp"

namespace leffort {
namespace {

/// The pixels under one working cell, the first and last only in part.
struct Span {
    int first;
    int last;
    float first_share;
    float last_share;

    Span(int cell, int cells, int pixels) {
        const std::int64_t from = std::int64_t{cell} * pixels, to = from + pixels;
        first = static_cast<int>(from / cells);
        last = static_cast<int>((to - 1) / cells);
        first_share = static_cast<float>(cells - from % cells) / static_cast<float>(cells);
        last_share = static_cast<float>((to - 1) % cells + 1) / static_cast<float>(cells);
    }
    [[nodiscard]] float share(int pixel) const {
        return pixel == first ? first_share : pixel == last ? last_share : 1;
    }
};

LEFFORT_CLONES void add_samples(const std::uint8_t* samples, std::ptrdiff_t count, float share,
                                float* __restrict sums) {
    for (std::ptrdiff_t i = 0; i < count; ++i) sums[i] += share * static_cast<float>(samples[i]);
}

void add_columns(const float* sums, const std::vector<Span>& columns, float per_pixel,
                 float* __restrict means) {
    for (const Span& span : columns) {
        std::array<float, 4> totals{};
        const auto add = [&](std::ptrdiff_t x, float share) {
            for (int lane = 0; lane < 4; ++lane) totals[lane] += share * sums[3 * x + lane];
        };
        add(span.first, span.first_share);
        for (int x = span.first + 1; x < span.last; ++x) add(x, 1);
        add(span.last, span.last > span.first ? span.last_share : 0);
        for (int lane = 0; lane < 4; ++lane) means[lane] = totals[lane] * per_pixel;
        means += 3;
    }
}

LEFFORT_CLONES void round_means(const float* means, std::ptrdiff_t count,
                                std::uint8_t* __restrict bytes) {
    for (std::ptrdiff_t i = 0; i < count; ++i) {
        bytes[i] = static_cast<std::uint8_t>(static_cast<int>(std::min(means[i] + 0.5F, 255.0F)));
    }
}

/// The row's samples in RGB order with no gaps, copied to `spare` unless they already are.
const std::uint8_t* packed_row(RgbView image, int y, std::uint8_t* spare) {
    const std::uint8_t* pixel = image.at(0, y);
    if (image.pixel_stride == 3 && image.channel_stride == 1) return pixel;
    std::uint8_t* target = spare;
    for (int x = 0; x < image.width; ++x) {
        for (int channel = 0; channel < 3; ++channel) {
            *target++ = pixel[x * image.pixel_stride + channel * image.channel_stride];
        }
    }
    return spare;
}

}  // namespace

Size working_size(Size image, double megapixels) {
    constexpr double fewest_rows = 128;
    constexpr double not_worth_it = 0.9;
    const double by_area = std::sqrt(megapixels * 1e6 / (1.0 * image.width * image.height));
    const double factor =
        std::max(by_area, std::min(4 * by_area, fewest_rows / std::min(image.width, image.height)));
    if (factor > not_worth_it) return image;
    const auto shrunk = [&](int side) {
        return std::max(1, static_cast<int>(std::lround(side * factor)));
    };
    return {shrunk(image.width), shrunk(image.height)};
}

RgbImage shrink_photo(RgbView image, Size size, const Workers& workers) {
    RgbImage result(size.width, size.height, 3);
    const std::ptrdiff_t samples = std::ptrdiff_t{3} * image.width;
    if (size.width == image.width && size.height == image.height) {
        workers.for_rows(size.width, size.height, [&](int first, int last) {
            for (int y = first; y < last; ++y) {
                const std::uint8_t* row = packed_row(image, y, result.row(y));
                if (row != result.row(y)) std::copy_n(row, samples, result.row(y));
            }
        });
        return result;
    }
    std::vector<Span> columns;
    columns.reserve(size.width);
    for (int x = 0; x < size.width; ++x) columns.emplace_back(x, size.width, image.width);
    const auto per_pixel =
        static_cast<float>(1.0 * size.width * size.height / image.width / image.height);
    workers.for_rows(
        image.width * (image.height / size.height), size.height, [&](int first, int last) {
            // Each has a spare value at its end, as pixels are moved four values at a time.
            std::vector<float> sums, means(std::size_t{3} * size.width + 1);
            Grid<std::uint8_t> spare(image.width, 1, 3);
            for (int y = first; y < last; ++y) {
                sums.assign(samples + 1, 0);
                const Span rows(y, size.height, image.height);
                for (int row = rows.first; row <= rows.last; ++row) {
                    add_samples(packed_row(image, row, spare.data()), samples, rows.share(row),
                                sums.data());
                }
                add_columns(sums.data(), columns, per_pixel, means.data());
                round_means(means.data(), std::ptrdiff_t{3} * size.width, result.row(y));
            }
        });
    return result;
}

template <class Value>
Grid<Value> shrink_by_maximum(GridView<Value> grid, Size size, const Workers& workers) {
    Grid<Value> result(size.width, size.height);
    std::fill_n(result.data(), result.size(), Value{});
    std::vector<int> columns(grid.width);
    for (int x = 0; x < grid.width; ++x) columns[x] = cell_of(x, grid.width, size.width);
    for (int y = 0; y < grid.height; ++y) {
        if (y % 64 == 0) workers.poll();
        Value* cells = result.row(cell_of(y, grid.height, size.height));
        for (int x = 0; x < grid.width; ++x) {
            cells[columns[x]] = std::max(cells[columns[x]], grid.row(y)[x]);
        }
    }
    return result;
}

template Grid<float> shrink_by_maximum(GridView<float>, Size, const Workers&);
template Grid<std::uint8_t> shrink_by_maximum(MaskView, Size, const Workers&);

}  // namespace leffort
