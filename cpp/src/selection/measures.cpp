#include "selection/measures.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "selection/meetings.hpp"
#include "selection/sampler.hpp"

namespace leffort {
namespace {

/// Adds each cell of a map to the label under its middle. The last sum counts the cells.
template <int size>
std::vector<std::array<std::int64_t, size + 1>> sums_of(const Sampler& sampler,
                                                        const Pieces& pieces) {
    const Grid<std::uint8_t>& map = sampler.map();
    const int width = pieces.image.width;
    std::vector<int> cells_before(width + 1);
    for (int column = 0; column < map.width(); ++column) ++cells_before[sampler.x_of(column) + 1];
    std::partial_sum(cells_before.begin(), cells_before.end(), cells_before.begin());
    std::vector<std::array<std::int64_t, size + 1>> sums(pieces.count + 1);
    // With running totals along the row, a run needs no loop over its cells.
    std::vector<std::array<std::int64_t, size>> totals(map.width() + 1);
    for (int row = 0; row < map.height(); ++row) {
        const std::uint8_t* values = map.row(row);
        std::array<std::int64_t, size> total{};
        for (int column = 1, end = map.width(); column <= end; ++column, values += size) {
            for (int channel = 0; channel < size; ++channel) total[channel] += values[channel];
            totals[column] = total;
        }
        const int y = sampler.y_of(row);
        int first = 0;
        for (const Run *run = pieces.row(y), *last = pieces.row(y + 1); run != last; ++run) {
            const int end = cells_before[run->end - y * width];
            const auto before = totals[first], after = totals[end];
            auto& sum = sums[run->label];
            for (int channel = 0; channel < size; ++channel)
                sum[channel] += after[channel] - before[channel];
            sum[size] += end - std::exchange(first, end);
        }
    }
    return sums;
}

template <int size>
std::vector<float> means(const Appearance* appearance, Appearance::Name name, float unit,
                         const Pieces& pieces, const std::vector<Measures::Shape>& shapes) {
    std::vector<float> result(std::size_t{size} * pieces.count);
    if (!Sampler::exists(appearance, name)) return result;
    const Sampler sampler(*appearance, name);
    auto sums = sums_of<size>(sampler, pieces);
    for (int piece = 0; piece < pieces.count; ++piece) {
        const Measures::Shape& shape = shapes[piece];
        auto& sum = sums[piece + 1];
        if (sum[size] == 0) {
            std::copy_n(sampler.at(shape.x_sum / shape.area, shape.y_sum / shape.area), size,
                        sum.begin());
            sum[size] = 1;
        }
        for (int channel = 0; channel < size; ++channel) {
            result[piece * size + channel] =
                static_cast<float>(sum[channel]) / (static_cast<float>(sum[size]) * unit);
        }
    }
    return result;
}

std::vector<Measures::Shape> piece_shapes(const Pieces& pieces, const Turn& turn) {
    const RunImage& image = pieces.image;
    struct Sums {
        std::int64_t area, in_box, open, twice_x, twice_y, on_frame;
    };
    std::vector<Sums> sums(image.label_count + 1);
    const Run* run = image.runs.data();
    for_each_run(turn.open, [&](int y, std::int64_t x, int last_x, std::int64_t is_open) {
        const std::uint32_t start = y * image.width;
        while (x < last_x) {
            const std::int64_t run_end = run->end - start,
                               end = std::min<std::int64_t>(run_end, last_x), length = end - x;
            Sums& sum = sums[run->label];
            sum.area += length;
            sum.open += length * is_open;
            sum.twice_x += length * (x + end);
            sum.twice_y += length * (2 * y + 1);
            x = end;
            if (run_end <= last_x) ++run;
        }
    });
    for (int y = 0; y < image.height; ++y) {
        ++sums[pieces.row(y)->label].on_frame;
        ++sums[pieces.row(y + 1)[-1].label].on_frame;
    }
    const auto add_row = [&](int y, int left, int right, std::int64_t Sums::*field) {
        for (const Run* own = pieces.row(y); left < right; ++own) {
            const int end = std::clamp(static_cast<int>(own->end - y * image.width), left, right);
            sums[own->label].*field += end - std::exchange(left, end);
        }
    };
    for (const int y : {0, image.height - 1}) add_row(y, 0, image.width, &Sums::on_frame);
    const std::optional<Box>& box = turn.known.box;
    if (box) {
        for (int y = box->top; y < box->bottom; ++y)
            add_row(y, box->left, box->right, &Sums::in_box);
    }
    std::vector<Measures::Shape> shapes;
    shapes.reserve(pieces.groups.size());
    for (int label = 1; label <= pieces.count; ++label) {
        const Sums& sum = sums[label];
        shapes.push_back({static_cast<float>(sum.area),
                          static_cast<float>(box ? sum.in_box : sum.area),
                          static_cast<float>(sum.open), static_cast<float>(sum.twice_x) / 2,
                          static_cast<float>(sum.twice_y) / 2, static_cast<float>(sum.on_frame)});
    }
    return shapes;
}

}  // namespace

Measures::Measures(const Hierarchy& hierarchy, const Turn& turn, const Pieces& pieces) {
    const Appearance* appearance = hierarchy.appearance();
    shapes = piece_shapes(pieces, turn);
    colors = means<color_size>(appearance, Appearance::color, color_step, pieces, shapes);
    embeddings =
        means<embedding_size>(appearance, Appearance::embedding, embedding_step, pieces, shapes);

    shapes.resize(pieces.groups.size());
    const std::vector<Meeting> all = meetings(hierarchy, pieces);
    borders.reserve(all.size());
    int joint = 0;
    for (const Meeting& meeting : all) {
        const int first = meeting.low - 1, second = meeting.high - 1;
        const auto length = static_cast<float>(meeting.length);
        if (first < 0) {
            shapes[second].on_frame += length;
            continue;
        }
        if (borders.empty() || borders.back().first != first) joint = first;
        while (pieces.groups[joint].end_piece <= second) joint = pieces.groups[joint].parent;
        const auto mean = [&](std::int64_t sum) {
            return appearance == nullptr ? hierarchy.nodes().all[pieces.groups[joint].node].level
                                         : static_cast<float>(sum) / (255 * length);
        };
        const float strength = mean(meeting.strength_sum), support = mean(meeting.support_sum);
        borders.push_back({first, second, length, strength, support, joint});
        // In the group that holds both, the border is an inner one and cancels out.
        for (const auto& [group, sign] : {std::pair(first, 1.0F), {second, 1.0F}, {joint, -2.0F}}) {
            shapes[group].border += sign * length;
            shapes[group].strength_sum += sign * length * strength;
            shapes[group].support_sum += sign * length * support;
        }
    }
    for (std::size_t group = 0; group + 1 < shapes.size(); ++group) {
        Shape& whole = shapes[pieces.groups[group].parent];
        for (const auto field :
             {&Shape::area, &Shape::in_box, &Shape::open, &Shape::x_sum, &Shape::y_sum,
              &Shape::on_frame, &Shape::border, &Shape::strength_sum, &Shape::support_sum}) {
            whole.*field += shapes[group].*field;
        }
    }
}

}  // namespace leffort
