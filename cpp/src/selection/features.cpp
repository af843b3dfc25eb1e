#include "selection/features.hpp"

#include <algorithm>
#include <cmath>

#include "support/clones.hpp"
#include "support/fast_math.hpp"
#include "tree/appearance.hpp"

namespace leffort {
namespace {

constexpr float far = 1e4F;

float real(std::int64_t value) { return static_cast<float>(value); }

float nearest(const std::vector<Point>& pixels, const Measures::Shape& shape) {
    const float x = shape.x_sum / shape.area, y = shape.y_sum / shape.area;
    float least = 1e18F;
    for (const Point pixel : pixels) {
        const float across = real(pixel.x) + 0.5F - x, down = real(pixel.y) + 0.5F - y;
        least = std::min(least, across * across + down * down);
    }
    return std::sqrt(least);
}

/// From 1 at no distance, through a half at 1, to 0.
float closeness(float distance) { return 1 / (1 + distance); }

void describe_box(Box box, Box own, const Measures::Shape& shape, GroupFeatures& features) {
    const float width = real(box.width()), height = real(box.height());
    const float shared = real(common(box, own).area());
    const auto side = [](int a, int b, float length) {
        return closeness(20 * real(std::abs(a - b)) / length);
    };
    features.share_in_box = shape.in_box / shape.area;
    features.share_of_box = std::sqrt(shape.in_box / (width * height));
    features.box_overlap = shared / (width * height + real(own.area()) - shared);
    features.box_across =
        std::min(std::abs(2 * shape.x_sum / shape.area - real(box.left + box.right)) / width, 2.0F);
    features.box_down = std::clamp(
        (2 * shape.y_sum / shape.area - real(box.top + box.bottom)) / height, -2.0F, 2.0F);
    features.box_sides = (side(own.left, box.left, width) + side(own.right, box.right, width) +
                          side(own.top, box.top, height) + side(own.bottom, box.bottom, height)) /
                         2;
    features.has_box = 1;
}

GroupFeatures describe_group(const Nodes& nodes, const Marks& marks, const Pieces& pieces,
                             const Measures& measures, int index) {
    const Pieces::Group& group = pieces.groups[index];
    const std::int32_t parent = group.parent < 0 ? group.node : pieces.groups[group.parent].node;
    const Nodes::Node &node = nodes.all[group.node], &whole = nodes.all.back();
    const Measures::Shape& shape = measures.shapes[index];
    const auto log_rank = [&](std::int32_t one) {
        return fast_log(real(std::min<std::int64_t>(
                   static_cast<std::int64_t>(nodes.all.size()) - one, 20'000))) /
                   3 -
               1.5F;
    };
    const float border = std::max(shape.border, 0.0F),
                outline = std::max(border + shape.on_frame, 4.0F);
    GroupFeatures features{};
    features.log_area = std::max(fast_log(shape.area / real(whole.area)), -12.0F) / 3 + 2;
    features.level = node.level;
    features.parents_level = group.parent < 0 ? 1 : nodes.all[parent].level;
    features.log_rank = log_rank(group.node);
    features.parents_log_rank = log_rank(parent);
    features.share_of_parent = std::sqrt(shape.area / real(nodes.all[parent].area));
    features.fill = shape.area / real(node.box.area());
    features.log_aspect =
        std::clamp(fast_log(real(node.box.width()) / real(node.box.height())) / 2, -1.5F, 1.5F);
    features.on_frame = std::sqrt(shape.on_frame / outline);
    features.raggedness = std::min(fast_log(outline * outline / (16 * shape.area)) / 2, 2.0F);
    features.border_strength =
        border < 1 ? 0 : 2 * std::clamp(shape.strength_sum / border, 0.0F, 1.0F);
    features.height_in_image =
        2 * (shape.y_sum / shape.area - real(whole.box.top)) / real(whole.box.height()) - 1;
    const auto share_of = [&](Kind kind) {
        return real(group.marks[kind]) / real(std::max(pieces.groups.back().marks[kind], 1));
    };
    features.has_positive = group.marks[positive] > 0 ? 1 : 0;
    features.share_of_positives = share_of(positive);
    features.has_negative = group.marks[negative] > 0 ? 1 : 0;
    features.share_of_negatives = share_of(negative);
    features.click_offset =
        2 * closeness(3 * nearest(marks.few[positive], shape) / std::sqrt(shape.area));
    if (marks.box) describe_box(*marks.box, node.box, shape, features);
    return features;
}

LEFFORT_CLONES void fill_likeness(const float* rows, int count, int size, float* table) {
    std::array<float, std::size_t{Measures::embedding_size} * Pieces::most> columns{};
    for (int index = 0; index < count * size; ++index) {
        columns[index % size * Pieces::most + index / size] = rows[index];
    }
    for (int piece = 0; piece < count; ++piece, table += count) {
        std::array<float, Pieces::most> squares{};
        for (int channel = 0; channel < size; ++channel) {
            const float own = rows[piece * size + channel];
            for (int other = 0; other < Pieces::most; ++other) {
                const float difference = columns[channel * Pieces::most + other] - own;
                squares[other] += difference * difference;
            }
        }
        for (int other = 0; other < count; ++other) {
            table[other] = 1 / ((1 + squares[other]) * (1 + squares[other]));
        }
        table[piece] = 0;
    }
}

/// Relaxes every border until nothing changes, which takes a few passes on so small a graph.
std::vector<float> path_lengths(std::vector<float> lengths, const Measures& measures) {
    for (bool changed = true; changed;) {
        changed = false;
        for (const Measures::Border& border : measures.borders) {
            const float step = border.strength + 0.02F;
            float &first = lengths[border.first], &second = lengths[border.second];
            const float through = std::min(first, second) + step;
            changed |= through < std::max(first, second);
            first = std::min(first, through);
            second = std::min(second, through);
        }
    }
    return lengths;
}

}  // namespace

Features::Features(const Hierarchy& hierarchy, const Marks& marks, const Pieces& all,
                   const Measures& measures)
    : pieces(all.count) {
    const Nodes& nodes = hierarchy.nodes();
    const int count = all.count, group_count = static_cast<int>(all.groups.size());
    for (int group = 0; group < group_count; ++group) {
        groups.push_back(describe_group(nodes, marks, all, measures, group));
    }
    for (const Measures::Border& border : measures.borders) {
        for (const auto& [from, to] :
             {std::pair(border.first, border.second), {border.second, border.first}}) {
            const float share =
                border.length / (measures.shapes[to].border + measures.shapes[to].on_frame);
            const float weakness = 1 - border.strength;
            links.push_back({from, to, share, share * weakness * weakness});
            pieces[to].openness += links.back().open_share;
        }
    }
    for (std::vector<float>& table : likeness)
        table.resize(static_cast<std::size_t>(count) * count);
    fill_likeness(measures.colors.data(), count, Measures::color_size, likeness[0].data());
    fill_likeness(measures.embeddings.data(), count, Measures::embedding_size, likeness[1].data());

    const float scale =
        std::sqrt(marks.box ? real(marks.box->area()) : real(nodes.all.back().area) / 16);
    std::array<std::vector<float>, 2> paths;
    for (const Kind kind : {positive, negative}) {
        std::vector<float> joint_levels(group_count, 1.2F), starts(count, far);
        for (int group = group_count - 1; group >= 0; --group) {
            const Pieces::Group& one = all.groups[group];
            if (one.parent >= 0) joint_levels[group] = joint_levels[one.parent];
            if (one.marks[kind] > 0) joint_levels[group] = groups[group].level;
        }
        for (int piece = 0; piece < count; ++piece) {
            // What lies mostly outside the box is as good as marked.
            const bool shut_out =
                kind == negative && marks.box && groups[piece].share_in_box < 0.3F;
            const bool marked = all.groups[piece].marks[kind] > 0;
            if (marked || shut_out) starts[piece] = 0;
            PieceFeatures& own = pieces[piece];
            own.log_marks[kind] = fast_log(1 + real(static_cast<int>(marks.few[kind].size()))) / 2;
            own.distance[kind] =
                closeness(2 * nearest(marks.few[kind], measures.shapes[piece]) / scale);
            own.joint_level[kind] = 1.2F - joint_levels[piece];
            for (int other = 0; other < count && (marked || shut_out); ++other) {
                const auto raise = [&](float& best, int table) {
                    best = std::max(best, other == piece
                                              ? 1
                                              : std::sqrt(likeness[table][piece * count + other]));
                };
                raise(pieces[other].color_likeness[kind], 0);
                raise(pieces[other].embedding_likeness[kind], 1);
            }
        }
        paths[kind] = path_lengths(std::move(starts), measures);
    }
    const Appearance* appearance = hierarchy.appearance();
    const auto balance = [](float to_positive, float to_negative) {
        return (to_negative - to_positive) / (to_negative + to_positive + 1e-3F);
    };
    for (int piece = 0; piece < count; ++piece) {
        PieceFeatures& own = pieces[piece];
        const Measures::Shape& shape = measures.shapes[piece];
        own.path = {closeness(2 * paths[positive][piece]), closeness(2 * paths[negative][piece])};
        own.distance_balance =
            balance(nearest(marks.few[positive], shape), nearest(marks.few[negative], shape));
        own.path_balance = balance(paths[positive][piece], paths[negative][piece]);
        own.has_embedding =
            appearance != nullptr && !appearance->maps[Appearance::embedding].empty() ? 1 : 0;
    }
}

}  // namespace leffort
