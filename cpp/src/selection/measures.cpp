#include "selection/measures.hpp"

#include <algorithm>

#include "selection/sampler.hpp"

namespace leffort {
namespace {

template <int size>
std::vector<float> means(const Appearance* appearance, Appearance::Name name, float unit,
                         const RunImage& image, const std::vector<Measures::Shape>& shapes) {
    std::vector<float> result(std::size_t{size} * image.label_count);
    if (!Sampler::exists(appearance, name)) return result;
    const Sampler sampler(*appearance, name);
    std::vector<std::array<std::int64_t, size + 1>> sums(image.label_count + 1);
    const auto add = [&](std::int32_t label, const std::uint8_t* values) {
        for (int channel = 0; channel < size; ++channel) sums[label][channel] += values[channel];
        ++sums[label][size];
    };
    sampler.for_each_cell(image, add);
    for (int piece = 0; piece < image.label_count; ++piece) {
        const Measures::Shape& shape = shapes[piece];
        const auto& sum = sums[piece + 1];
        if (sum[size] == 0)
            add(piece + 1, sampler.at(shape.x_sum / shape.area, shape.y_sum / shape.area));
        for (int channel = 0; channel < size; ++channel) {
            result[piece * size + channel] =
                static_cast<float>(sum[channel]) / (static_cast<float>(sum[size]) * unit);
        }
    }
    return result;
}

std::vector<Measures::Shape> piece_shapes(const Pieces& pieces, Box box) {
    const RunImage& image = pieces.image;
    struct Sums {
        std::int64_t area, in_box, twice_x, twice_y, on_frame;
    };
    std::vector<Sums> sums(image.label_count + 1);
    for_each_run(image, [&](int y, int x, int end_x, std::int32_t label) {
        Sums& sum = sums[label];
        const std::int64_t length = end_x - x;
        sum.area += length;
        sum.in_box += common(box, {x, y, end_x, y + 1}).area();
        sum.twice_x += length * (x + end_x);
        sum.twice_y += length * (2 * y + 1);
        sum.on_frame +=
            (x == 0) + (end_x == image.width) + length * ((y == 0) + (y + 1 == image.height));
    });
    const std::vector<std::int64_t> open = label_areas(pieces.open);
    std::vector<Measures::Shape> shapes;
    for (int label = 1; label <= pieces.count; ++label) {
        const Sums& sum = sums[label];
        shapes.push_back({static_cast<float>(sum.area), static_cast<float>(sum.in_box),
                          static_cast<float>(open[label]), static_cast<float>(sum.twice_x) / 2,
                          static_cast<float>(sum.twice_y) / 2, static_cast<float>(sum.on_frame)});
    }
    return shapes;
}

struct Meeting {
    float length = 0;
    float strength_sum = 0;
    float support_sum = 0;
};

/// By the lower label times `label_count + 1`, plus the higher.
std::vector<Meeting> meetings(const RunImage& image, const Appearance* appearance) {
    const std::size_t side = image.label_count + 1;
    std::vector<Meeting> table(side * side);
    std::optional<Sampler> boundary, support;
    if (appearance != nullptr) {
        boundary.emplace(*appearance, Appearance::boundary);
        const bool exists = Sampler::exists(appearance, Appearance::support);
        support.emplace(*appearance, exists ? Appearance::support : Appearance::boundary);
    }
    const std::vector<Run>& runs = image.runs;
    const auto width = static_cast<std::uint32_t>(image.width);
    for_each_contact(image, [&](std::int32_t a, std::int32_t b, std::uint32_t cracks) {
        if (runs[a].label == runs[b].label) return;
        const auto [low, high] = std::minmax(runs[a].label, runs[b].label);
        Meeting& meeting = table[low * side + high];
        const auto length = static_cast<float>(cracks);
        meeting.length += length;
        if (!boundary || !support) return;
        const std::uint32_t y = runs[b - 1].end / width, row_start = y * width;
        const bool beside = runs[a].end > row_start;
        const std::uint32_t end = beside ? runs[a].end : std::min(runs[a].end + width, runs[b].end);
        const float x = static_cast<float>(end - row_start) - (beside ? 0 : length / 2);
        const float middle = static_cast<float>(y) + (beside ? 0.5F : 0);
        meeting.strength_sum += length * static_cast<float>(*boundary->at(x, middle));
        meeting.support_sum += length * static_cast<float>(*support->at(x, middle));
    });
    return table;
}

}  // namespace

Measures::Measures(const Hierarchy& hierarchy, const Turn& turn, const Pieces& pieces) {
    const RunImage& image = pieces.image;
    const Appearance* appearance = hierarchy.appearance();
    shapes = piece_shapes(pieces, turn.known.box.value_or(Box{0, 0, image.width, image.height}));
    colors = means<color_size>(appearance, Appearance::color, color_step, image, shapes);
    embeddings =
        means<embedding_size>(appearance, Appearance::embedding, embedding_step, image, shapes);

    shapes.resize(pieces.groups.size());
    const std::vector<Meeting> table = meetings(image, appearance);
    for (int first = 0; first < pieces.count; ++first) {
        shapes[first].on_frame += table[first + 1].length;
        int joint = first;
        for (int second = first + 1; second < pieces.count; ++second) {
            const Meeting meeting = table[(first + 1) * (pieces.count + 1) + second + 1];
            if (meeting.length == 0) continue;
            while (pieces.groups[joint].end_piece <= second) joint = pieces.groups[joint].parent;
            const float level = hierarchy.nodes().all[pieces.groups[joint].node].level;
            const auto mean = [&](float sum) {
                return appearance == nullptr ? level : sum / (255 * meeting.length);
            };
            const float strength = mean(meeting.strength_sum), support = mean(meeting.support_sum);
            borders.push_back({first, second, meeting.length, strength, support, joint});
            // In the group that holds both, the border is an inner one and cancels out.
            for (const auto& [group, sign] :
                 {std::pair(first, 1.0F), {second, 1.0F}, {joint, -2.0F}}) {
                shapes[group].border += sign * meeting.length;
                shapes[group].strength_sum += sign * meeting.length * strength;
                shapes[group].support_sum += sign * meeting.length * support;
            }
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
