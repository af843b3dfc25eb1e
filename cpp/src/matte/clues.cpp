#include "matte/clues.hpp"

#include <algorithm>
#include <cstdlib>

#include "support/fast_math.hpp"

namespace leffort {
namespace {

using Vector = std::array<float, 3>;
using Matrix = std::array<Vector, 3>;

/// For the background and then the object: a weight, and the weighted sums of the three channels
/// and of their six products, and of the steps between pixels. Channels are centred on mid gray.
constexpr std::size_t moment_count = 11;
using Moments = std::array<float, 2 * moment_count>;
constexpr float gray = 128;

float dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Vector cross(const Vector& a, const Vector& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
Vector times(const Matrix& matrix, const Vector& v) {
    return {dot(matrix[0], v), dot(matrix[1], v), dot(matrix[2], v)};
}

Moments moments_of(Box box, MaskView mask, RgbView image) {
    const int step = 1 + box.width() / 8;
    std::array<int, 2 * moment_count> sums{};
    for (int y = box.top; y < box.bottom; y += step) {
        for (int x = box.left; x < box.right; x += step) {
            const std::uint8_t* pixel = image.at(x, y);
            const int r = pixel[0] - 128, g = pixel[image.channel_stride] - 128,
                      b = pixel[2 * image.channel_stride] - 128;
            const std::uint8_t* next =
                image.at(std::min(x + 1, image.width - 1), std::min(y + 1, image.height - 1));
            const int grain = std::abs(next[image.channel_stride] - 128 - g);
            const std::array<int, moment_count> terms{1,     r,     g,     b,     r * r, r * g,
                                                      r * b, g * g, g * b, b * b, grain};
            int* own = &sums[mask.row(y)[x] != 0 ? moment_count : 0];
            for (std::size_t term = 0; term < moment_count; ++term) own[term] += terms[term];
        }
    }
    Moments moments{};
    const auto count = static_cast<float>(sums[0] + sums[moment_count]);
    std::transform(sums.begin(), sums.end(), moments.begin(),
                   [&](int sum) { return static_cast<float>(sum) / count; });
    return moments;
}

/// The length of the mask's outline in a cell, as a multiple of its side.
float outline_in(Box box, MaskView mask, int side) {
    int cracks = 0;
    for (int y = box.top; y < box.bottom; ++y) {
        const std::uint8_t *row = mask.row(y), *above = mask.row(std::max(y - 1, 0));
        for (int x = box.left; x < box.right; ++x)
            cracks +=
                (row[x] == 0) != (above[x] == 0) || (row[x] == 0) != (row[std::max(x - 1, 0)] == 0);
    }
    return static_cast<float>(cracks) / static_cast<float>(side);
}

struct Colors {
    Vector mean;
    Matrix covariance;
    float grain;

    explicit Colors(const float* sums) {
        const float scale = 1 / (sums[0] + 1e-12F);
        mean = {sums[1] * scale, sums[2] * scale, sums[3] * scale};
        grain = sums[moment_count - 1] * scale;
        const float* product = sums + 4;
        for (int i = 0; i < 3; ++i) {
            for (int j = i; j < 3; ++j)
                covariance[i][j] = covariance[j][i] = *product++ * scale - mean[i] * mean[j];
        }
    }
};

/// Fisher's discriminant, scaled to run from 0 at the background's mean to 1 at the object's.
struct Axis {
    Vector direction{};
    float offset;
    std::array<float, 2> doubt{};

    explicit Axis(const Moments& moments) {
        // Rounding and sensor noise; and colour is stored more coarsely than brightness.
        constexpr float noise = 6, of_the_step = 0.004F;
        const std::array sides{Colors(moments.data()), Colors(&moments[moment_count])};
        Vector step{};
        for (int i = 0; i < 3; ++i) step[i] = sides[1].mean[i] - sides[0].mean[i];
        Matrix within{};
        for (int i = 0; i < 3; ++i) {
            for (int j = 0; j < 3; ++j)
                within[i][j] = sides[0].covariance[i][j] + sides[1].covariance[i][j];
            within[i][i] += noise + of_the_step * dot(step, step);
        }
        const Matrix adjugate{cross(within[1], within[2]), cross(within[2], within[0]),
                              cross(within[0], within[1])};
        direction = times(adjugate, step);
        const float length = dot(direction, step) + 0.01F * dot(within[0], adjugate[0]);
        for (float& component : direction) component /= length;
        offset = 0.5F - (dot(direction, sides[0].mean) + dot(direction, sides[1].mean)) / 2;
        const float lost = 1 - dot(direction, step);  // Near 1 where the two sides look the same.
        for (int side = 0; side < 2; ++side) {
            const float variance = dot(direction, times(sides[side].covariance, direction));
            const float spread =
                std::sqrt(std::max(variance, 0.0F) + dot(direction, direction) + lost * lost);
            doubt[side] = 2 * spread / (spread + 0.2F);
        }
    }

    [[nodiscard]] float guess(const Vector& centred) const {
        return dot(direction, centred) + offset;
    }
    [[nodiscard]] std::array<float, 4> for_bytes() const {
        return {direction[0], direction[1], direction[2], guess({-gray, -gray, -gray})};
    }
};

template <class Weigh>
std::vector<Moments> pooled(std::vector<Moments> moments, const Cells& cells, int radius,
                            Weigh weigh) {
    for (int cell = 0; cell < cells.count(); ++cell) {
        const float weight = weigh(cells.distance[cell]);
        for (float& sum : moments[cell]) sum *= weight;
    }
    blur(moments, cells, radius);
    return moments;
}

}  // namespace

std::vector<CellValues> cell_clues(const Cells& cells, MaskView mask, RgbView image) {
    std::vector<Moments> moments(cells.count());
    // Coverage and its weight; the outline's length, and the cells that it crosses.
    std::vector<std::array<float, 4>> shape(cells.count());
    for (int cell = 0; cell < cells.count(); ++cell) {
        if (cells.distance[cell] > Cells::reach) continue;
        const Box box = cells.box(cell % cells.columns, cell / cells.columns);
        moments[cell] = moments_of(box, mask, image);
        const float outline = cells.distance[cell] < 0.9F ? outline_in(box, mask, cells.size) : 0;
        shape[cell] = {cells.coverage[cell], 1, outline, std::min(4 * outline, 1.0F)};
    }
    blur(shape, cells, 1);
    std::vector<std::array<float, 4>> broad = shape;
    blur(broad, cells, 2);
    // Every cell counts a little, as a thin part has no inside that is clear of the outline.
    const std::vector<Moments> far = pooled(moments, cells, 3, [](float distance) {
        const float clearance = std::min(distance / 3, 1.0F);
        return 0.002F + clearance * clearance * clearance;
    });
    const std::vector<Moments> near =
        pooled(moments, cells, 1, [](float distance) { return distance < 0.9F ? 0.15F : 1.0F; });

    std::vector<CellValues> values(cells.count());
    for (int cell = 0; cell < cells.count(); ++cell) {
        if (cells.distance[cell] > Cells::band + 1.5F) continue;
        // Further out one side is missing nearby, and the far colours stand in.
        Moments close = near[cell];
        for (std::size_t term = 0; term < close.size(); ++term)
            close[term] += 0.002F * far[cell][term];
        const Axis near_axis(close), far_axis(far[cell]);
        CellClues clues{near_axis.for_bytes(), far_axis.for_bytes(), {}};
        Clues& shared = clues.shared;
        shared.coverage = 2 * cells.coverage[cell] - 1;
        shared.wide_coverage = 2 * shape[cell][0] / shape[cell][1] - 1;
        shared.broad_coverage = 4 * broad[cell][0] / broad[cell][1] - 2;
        shared.raggedness = std::min(3 * broad[cell][2] / (broad[cell][3] + 1e-3F) - 3, 2.0F);
        shared.near_doubt = near_axis.doubt;
        shared.far_doubt = far_axis.doubt;
        const std::array sides{Colors(close.data()), Colors(&close[moment_count])};
        shared.softness = {std::clamp(3 * far_axis.guess(sides[0].mean), -1.5F, 1.5F),
                           std::clamp(3 - 3 * far_axis.guess(sides[1].mean), -1.5F, 1.5F)};
        Vector own{}, step{};
        for (int i = 0; i < 3; ++i) {
            own[i] = moments[cell][1 + i] + moments[cell][moment_count + 1 + i];
            step[i] = sides[1].mean[i] - sides[0].mean[i];
        }
        for (int side = 0; side < 2; ++side) {
            const float grain = Colors(&far[cell][side * moment_count]).grain;
            shared.grain[side] = 3 * grain / (grain + 8) - 1;
        }
        shared.cell_guess = std::clamp(2 * far_axis.guess(own) - 1, -2.0F, 2.0F);
        shared.contrast = 1.5F - 3 / (1 + std::sqrt(dot(step, step)) / 70);
        shared.fineness = 4 / static_cast<float>(cells.size);
        shared.freedom = std::clamp((Cells::band - cells.distance[cell]) / 2, 0.0F, 1.0F);
        values[cell] = bit_cast<CellValues>(clues);
    }
    return values;
}

}  // namespace leffort
