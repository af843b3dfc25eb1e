#include "selection/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "selection/sampler.hpp"
#include "support/clones.hpp"

namespace leffort {
namespace {

constexpr int side = Sketch::side, count = side * side;
/// One value for each cell.
using Plane = std::array<float, count>;

float real(std::int64_t value) { return static_cast<float>(value); }

std::array<int, Sketch::points> spaced(int first, int length) {
    std::array<int, Sketch::points> places{};
    for (int point = 0; point < Sketch::points; ++point) {
        places[point] =
            first + static_cast<int>(std::int64_t{2 * point + 1} * length / (2 * Sketch::points));
    }
    return places;
}

float middle(int cell, int first, int length) {
    return real(first) + (real(cell) + 0.5F) * real(length) / side;
}

Box extent_taken(const RunImage& sides) {
    Box extent;
    for_each_run(sides, [&](int y, int x, int end_x, std::int32_t label) {
        const Box run{x, y, end_x, y + 1};
        if (label == taken) extent = extent.area() == 0 ? run : joined(extent, run);
    });
    return extent;
}

Box grown(Box box, float across, float down) {
    const auto x = static_cast<int>(across), y = static_cast<int>(down);
    return {box.left - x, box.top - y, box.right + x, box.bottom + y};
}

/// A correction may reach well past the pieces that it found, as along a rim.
Box window_for(const Turn& turn, const Proposal& proposal, float zoom) {
    const std::optional<Box>& box = turn.known.box;
    const Box extent = box && !turn.is_correction() ? *box : extent_taken(proposal.sides);
    Box window = grown(extent, 0.12F * real(extent.width()) + 5 * zoom,
                       0.12F * real(extent.height()) + 5 * zoom);
    const float reach =
        std::max(14 * zoom, turn.is_correction() ? 0.35F * std::sqrt(proposal.object_area) : 0);
    for (const auto [x, y] : turn.few[asking]) {
        window = joined(window, grown({x, y, x + 1, y + 1}, reach, reach));
    }
    return common(window, {0, 0, turn.open.width, turn.open.height});
}

/// The cells' values in a map, which are 0 if there is none.
template <int size>
std::vector<Plane> resampled(const Appearance* appearance, Appearance::Name name, float unit,
                             Box window) {
    std::vector<Plane> planes(size);
    if (!Sampler::exists(appearance, name)) return planes;
    const Sampler sampler(*appearance, name);
    std::array<Sampler::Between, side> columns{};
    for (int x = 0; x < side; ++x)
        columns[x] = sampler.columns_at(middle(x, window.left, window.width()));
    // Each row of the map is stretched once, however many rows of cells it serves.
    using Row = std::array<std::array<float, side>, size>;
    std::array<Row, 2> stretched{};
    std::array<int, 2> held{-1, -1};
    const auto row_of = [&](int y) -> const Row& {
        Row& row = stretched[y % 2];
        if (std::exchange(held[y % 2], y) == y) return row;
        const std::uint8_t* values = sampler.map().row(y);
        for (int x = 0; x < side; ++x) {
            const auto [first, second, share] = columns[x];
            for (int channel = 0; channel < size; ++channel) {
                const float a = values[first * size + channel], b = values[second * size + channel];
                row[channel][x] = (a + share * (b - a)) * (1 / unit);
            }
        }
        return row;
    };
    for (int y = 0; y < side; ++y) {
        const auto [first, second, share] = sampler.rows_at(middle(y, window.top, window.height()));
        const Row &upper = row_of(first), &lower = row_of(second);
        for (int channel = 0; channel < size; ++channel) {
            for (int x = 0; x < side; ++x) {
                planes[channel][y * side + x] =
                    upper[channel][x] + share * (lower[channel][x] - upper[channel][x]);
            }
        }
    }
    return planes;
}

float weighed_mean(const Plane& values, const Plane& weights) {
    std::array<float, side> sums{}, totals{};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            sums[x] += values[y * side + x] * weights[y * side + x];
            totals[x] += weights[y * side + x];
        }
    }
    return std::accumulate(sums.begin(), sums.end(), 0.0F) /
           std::accumulate(totals.begin(), totals.end(), 1e-6F);
}

/// Squared, from the weighed mean.
LEFFORT_CLONES void fill_distances(const Plane* planes, int size, const Plane& weights,
                                   Plane& squares) {
    squares.fill(0);
    for (const Plane* plane = planes; plane != planes + size; ++plane) {
        const float mean = weighed_mean(*plane, weights);
        for (int cell = 0; cell < count; ++cell)
            squares[cell] += ((*plane)[cell] - mean) * ((*plane)[cell] - mean);
    }
}

/// 1 on a mark, and a quarter at the distance of one unit.
LEFFORT_CLONES void fill_bumps(const std::vector<Point>& marks, Box window, float unit_across,
                               float unit_down, Plane& bumps) {
    bumps.fill(1e6F);
    for (const Point mark : marks) {
        std::array<float, side> across{};
        for (int x = 0; x < side; ++x)
            across[x] = (middle(x, window.left - mark.x, window.width()) - 0.5F) / unit_across;
        for (int y = 0; y < side; ++y) {
            const float down = (middle(y, window.top - mark.y, window.height()) - 0.5F) / unit_down;
            for (int x = 0; x < side; ++x) {
                float& least = bumps[y * side + x];
                least = std::min(least, across[x] * across[x] + down * down);
            }
        }
    }
    for (float& bump : bumps) bump = 1 / ((1 + bump) * (1 + bump));
}

void draw_regions(const Question& question, const Proposal& proposal, Sketch& sketch) {
    std::vector<float> odds{-1};
    for (const float own : proposal.odds) odds.push_back(own / (2 + std::abs(own)));
    const std::array columns = sketch.columns(), rows = sketch.rows();
    const std::optional<Box>& box = question.turn.known.box;
    for (int row = 0; row < Sketch::points; ++row) {
        Sketch::Cell* const cells = &sketch.cells[row / 2 * side];
        sample_row(proposal.sides, rows[row], columns, [&](int column, std::int32_t label) {
            cells[column / 2].taken_share += label == taken ? 0.25F : -0.25F;
            cells[column / 2].open_share += label == closed ? -0.25F : 0.25F;
        });
        sample_row(question.pieces.image, rows[row], columns, [&](int column, std::int32_t label) {
            cells[column / 2].odds += 0.4F * odds[label];
        });
        for (int column = 0; box && column < Sketch::points; ++column) {
            const Box pixel{columns[column], rows[row], columns[column] + 1, rows[row] + 1};
            cells[column / 2].in_box += common(*box, pixel).area() > 0 ? 0.25F : -0.25F;
        }
    }
}

void draw_looks(const Appearance* appearance, const Plane& near_askers, Sketch& sketch) {
    using Cell = Sketch::Cell;
    std::vector<Cell>& cells = sketch.cells;
    for (const auto& [name, field] : {std::pair(Appearance::boundary, &Cell::boundary),
                                      {Appearance::support, &Cell::support}}) {
        const std::vector<Plane> map = resampled<1>(appearance, name, 127, sketch.window);
        for (int cell = 0; cell < count; ++cell) cells[cell].*field = map[0][cell];
    }
    const std::vector<Plane> colors = resampled<Measures::color_size>(appearance, Appearance::color,
                                                                      Measures::color_step,
                                                                      sketch.window),
                             embeddings = resampled<Measures::embedding_size>(
                                 appearance, Appearance::embedding, Measures::embedding_step,
                                 sketch.window);
    Plane own, other, to_own, to_other;
    for (int cell = 0; cell < count; ++cell) {
        own[cell] = std::max(cells[cell].odds, 0.0F) + near_askers[cell];
        other[cell] = std::max(-cells[cell].odds, 1e-3F);
    }
    const auto lean = [&](const Plane* planes, int size, float Cell::*field) {
        fill_distances(planes, size, own, to_own);
        fill_distances(planes, size, other, to_other);
        for (int cell = 0; cell < count; ++cell) {
            cells[cell].*field =
                2 * (to_other[cell] - to_own[cell]) / (to_other[cell] + to_own[cell] + 0.3F);
        }
    };
    constexpr int half = Measures::embedding_size / 2;
    lean(colors.data(), Measures::color_size, &Cell::color_leaning);
    lean(embeddings.data(), half, &Cell::part_leaning);
    lean(&embeddings[half], half, &Cell::object_leaning);
    fill_distances(colors.data(), Measures::color_size, near_askers, to_own);
    const float lightness = weighed_mean(colors[0], own);
    for (int cell = 0; cell < count; ++cell) {
        cells[cell].askers_color = 4 / (2 + to_own[cell]) - 0.5F;
        cells[cell].lightness = std::clamp((colors[0][cell] - lightness) / 5, -2.0F, 2.0F);
    }
}

float zoom_of(const Hierarchy& hierarchy) {
    constexpr float usual_working_area = 150'000;
    const Appearance* appearance = hierarchy.appearance();
    const float ratio = appearance == nullptr
                            ? real(hierarchy.nodes().all.back().area) / usual_working_area
                            : real(appearance->window.area()) /
                                  (real(appearance->width) * real(appearance->height));
    return std::sqrt(std::max(ratio, 1.0F));
}

}  // namespace

Sketch::Sketch(const Question& question, const Proposal& proposal)
    : zoom(zoom_of(question.hierarchy)), cells(count) {
    const Turn& turn = question.turn;
    window = window_for(turn, proposal, zoom);
    draw_regions(question, proposal, *this);

    const float across = real(window.width()) / side, down = real(window.height()) / side;
    const float log_cell_size =
        std::clamp(fast_log(across * down / (zoom * zoom)) / 2 - 0.5F, -2.0F, 2.0F);
    Plane own, rival, near_askers;
    fill_bumps(turn.few[turn.wish], window, 2.5F * across, 2.5F * down, own);
    fill_bumps(turn.few[opposite(turn.wish)], window, 2.5F * across, 2.5F * down, rival);
    const float depth = 1.5F * turn.depth;
    fill_bumps(turn.few[asking], window, std::max(depth, across), std::max(depth, down),
               near_askers);
    for (int cell = 0; cell < count; ++cell) {
        cells[cell].within_depth = 2 * std::sqrt(near_askers[cell]);
        cells[cell].own_mark = 2 * own[cell];
        cells[cell].rival_mark = 2 * rival[cell];
        cells[cell].wish = turn.direction();
        cells[cell].log_cell_size = log_cell_size;
    }
    draw_looks(question.hierarchy.appearance(), near_askers, *this);
}

std::array<int, Sketch::points> Sketch::columns() const {
    return spaced(window.left, window.width());
}

std::array<int, Sketch::points> Sketch::rows() const { return spaced(window.top, window.height()); }

}  // namespace leffort
