#include "selection/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "selection/overlay.hpp"
#include "selection/planes.hpp"
#include "support/clones.hpp"

namespace leffort {
namespace {

constexpr int side = Sketch::side, count = side * side;

float real(std::int64_t value) { return static_cast<float>(value); }

std::array<int, Sketch::points> spaced(int first, int length) {
    std::array<int, Sketch::points> places{};
    for (int point = 0; point < Sketch::points; ++point) {
        places[point] =
            first + static_cast<int>(std::int64_t{2 * point + 1} * length / (2 * Sketch::points));
    }
    return places;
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

/// Of a function of the cell's number.
template <class Value>
float sum_of(Value value) {
    constexpr int lanes = 16;
    std::array<float, 3 * lanes> sums{};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) sums[x] += value(y * side + x);
    }
    for (int x = 0; x < lanes; ++x) sums[x] += sums[lanes + x] + sums[2 * lanes + x];
    return std::accumulate(sums.begin(), sums.begin() + lanes, 0.0F);
}

template <int size>
std::array<float, size> weighed_means(const Plane* planes, const Plane& weights) {
    const float total = sum_of([&](int cell) { return weights[cell]; }) + 1e-6F;
    std::array<float, size> means{};
    for (int channel = 0; channel < size; ++channel)
        means[channel] =
            sum_of([&](int cell) { return planes[channel][cell] * weights[cell]; }) / total;
    return means;
}

template <std::size_t size>
float squared_distance(const Plane* planes, int cell, const std::array<float, size>& means) {
    float sum = 0;
    for (std::size_t channel = 0; channel < size; ++channel)
        sum += (planes[channel][cell] - means[channel]) * (planes[channel][cell] - means[channel]);
    return sum;
}

/// How each side of the sketch looks in some planes.
template <int size>
struct Contrast {
    Contrast(const Plane* first, const Planes& all)
        : planes(first),
          own(weighed_means<size>(first, all.own_side)),
          other(weighed_means<size>(first, all.other_side)) {}

    [[nodiscard]] float leaning(int cell) const {
        const float to_own = squared_distance(planes, cell, own),
                    to_other = squared_distance(planes, cell, other);
        return 2 * (to_other - to_own) / (to_other + to_own + 0.3F);
    }

    const Plane* planes;
    std::array<float, size> own, other;
};

/// 1 on a mark, and a quarter at the distance of one unit.
LEFFORT_CLONES void fill_bumps(const std::vector<Point>& marks, Box window, float unit_across,
                               float unit_down, Plane& bumps) {
    bumps.fill(1e6F);
    for (const Point mark : marks) {
        std::array<float, side> across{};
        for (int x = 0; x < side; ++x)
            across[x] = (cell_middle(x, window.left - mark.x, window.width()) - 0.5F) / unit_across;
        for (int y = 0; y < side; ++y) {
            const float down =
                (cell_middle(y, window.top - mark.y, window.height()) - 0.5F) / unit_down;
            for (int x = 0; x < side; ++x) {
                float& least = bumps[y * side + x];
                least = std::min(least, across[x] * across[x] + down * down);
            }
        }
    }
    for (float& bump : bumps) bump = 1 / ((1 + bump) * (1 + bump));
}

/// From -1 for none of a cell's four points to 1 for all.
float share(int points) { return static_cast<float>(points - 2) / 2; }

void draw_box(const std::optional<Box>& box, const Sketch& sketch, Plane& in_box) {
    if (!box) return in_box.fill(0);
    const auto count_within = [](const std::array<int, Sketch::points>& places, int first,
                                 int end) {
        std::array<int, side> counts{};
        for (int point = 0; point < Sketch::points; ++point)
            counts[point / 2] += places[point] >= first && places[point] < end;
        return counts;
    };
    const std::array across = count_within(sketch.columns(), box->left, box->right),
                     down = count_within(sketch.rows(), box->top, box->bottom);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) in_box[y * side + x] = share(across[x] * down[y]);
    }
}

LEFFORT_CLONES void draw_regions(const Question& question, const Proposal& proposal,
                                 const Sketch& sketch, Planes& planes) {
    std::array<float, Pieces::most + 1> odds_of{-1};
    std::transform(proposal.odds.begin(), proposal.odds.end(), odds_of.begin() + 1,
                   [](float own) { return own / (2 + std::abs(own)); });
    const std::array columns = sketch.columns(), rows = sketch.rows();
    for (int y = 0; y < side; ++y) {
        std::array<std::array<int, Sketch::points>, 2> sides;
        std::array<std::array<float, Sketch::points>, 2> odds;
        for (int row = 0; row < 2; ++row) {
            sample_row(proposal.sides, rows[2 * y + row], columns,
                       [&](int column, std::int32_t label) { sides[row][column] = label; });
            sample_row(question.pieces.image, rows[2 * y + row], columns,
                       [&](int column, std::int32_t label) { odds[row][column] = odds_of[label]; });
        }
        for (int x = 0; x < side; ++x) {
            const auto over_points = [&](const auto& points, auto value) {
                return value(points[0][2 * x]) + value(points[0][2 * x + 1]) +
                       value(points[1][2 * x]) + value(points[1][2 * x + 1]);
            };
            const int cell = y * side + x;
            planes.taken_share[cell] =
                share(over_points(sides, [](int own) { return own == taken; }));
            planes.open_share[cell] =
                share(over_points(sides, [](int own) { return own != closed; }));
            planes.odds[cell] = over_points(odds, [](float own) { return 0.4F * own; });
        }
    }
}

LEFFORT_CLONES void fill_cells(Planes& __restrict planes, float wish, float log_cell_size,
                               Sketch::Cell* __restrict cells) {
    for (int cell = 0; cell < count; ++cell) {
        planes.own_side[cell] = std::max(planes.odds[cell], 0.0F) + planes.near_askers[cell];
        planes.other_side[cell] = std::max(-planes.odds[cell], 1e-3F);
    }
    constexpr int half = Measures::embedding_size / 2;
    const Contrast<Measures::color_size> colors(planes.colors.data(), planes);
    const Contrast<half> parts(planes.embeddings.data(), planes),
        objects(&planes.embeddings[half], planes);
    const std::array askers_color =
        weighed_means<Measures::color_size>(colors.planes, planes.near_askers);
    for (int index = 0; index < count; ++index) {
        Sketch::Cell& cell = cells[index];
        cell.taken_share = planes.taken_share[index];
        cell.odds = planes.odds[index];
        cell.open_share = planes.open_share[index];
        cell.within_depth = 2 * std::sqrt(planes.near_askers[index]);
        cell.own_mark = 2 * planes.own_marks[index];
        cell.rival_mark = 2 * planes.rival_marks[index];
        cell.boundary = planes.boundary[index];
        cell.support = planes.support[index];
        cell.lightness =
            std::min(std::max((planes.colors[0][index] - colors.own[0]) / 5, -2.0F), 2.0F);
        cell.askers_color = 4 / (2 + squared_distance(colors.planes, index, askers_color)) - 0.5F;
        cell.color_leaning = colors.leaning(index);
        cell.part_leaning = parts.leaning(index);
        cell.object_leaning = objects.leaning(index);
        cell.wish = wish;
        cell.log_cell_size = log_cell_size;
        cell.in_box = planes.in_box[index];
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
    const std::unique_ptr<Planes> planes(new Planes);
    draw_regions(question, proposal, *this, *planes);
    draw_box(turn.known.box, *this, planes->in_box);
    draw_maps(question.hierarchy.appearance(), window, *planes);

    const float across = real(window.width()) / side, down = real(window.height()) / side;
    const float log_cell_size =
        std::clamp(fast_log(across * down / (zoom * zoom)) / 2 - 0.5F, -2.0F, 2.0F);
    fill_bumps(turn.few[turn.wish], window, 2.5F * across, 2.5F * down, planes->own_marks);
    fill_bumps(turn.few[opposite(turn.wish)], window, 2.5F * across, 2.5F * down,
               planes->rival_marks);
    const float depth = 1.5F * turn.depth;
    fill_bumps(turn.few[asking], window, std::max(depth, across), std::max(depth, down),
               planes->near_askers);
    fill_cells(*planes, turn.direction(), log_cell_size, cells.data());
}

std::array<int, Sketch::points> Sketch::columns() const {
    return spaced(window.left, window.width());
}

std::array<int, Sketch::points> Sketch::rows() const { return spaced(window.top, window.height()); }

}  // namespace leffort
