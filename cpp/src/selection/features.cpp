#include "selection/features.hpp"

#include <algorithm>
#include <cmath>

#include "selection/sampler.hpp"
#include "support/clones.hpp"
#include "support/fast_math.hpp"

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

GroupFeatures describe_group(const Nodes& nodes, const Turn& turn, const Pieces& pieces,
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
        2 * closeness(3 * nearest(turn.few[positive], shape) / std::sqrt(shape.area));
    if (turn.known.box) describe_box(*turn.known.box, node.box, shape, features);
    features.border_support =
        border < 1 ? 0 : 2 * std::clamp(shape.support_sum / border, 0.0F, 1.0F);
    const float wish = turn.direction(), open = shape.open / std::max(shape.in_box, 1.0F);
    features.open_to_add = wish > 0 ? open : 0;
    features.open_to_remove = wish < 0 ? open : 0;
    features.askers_wish = group.marks[asking] > 0 ? wish : 0;
    return features;
}

constexpr int half = Measures::embedding_size / 2;

/// By the first `size` of each row's `length` values.
LEFFORT_CLONES void fill_likeness(const float* rows, int count, int length, int size,
                                  Units<Pieces::most>* table) {
    constexpr int lanes = 64;
    std::array<Units<Pieces::most>, half> columns{};
    for (int piece = 0; piece < count; ++piece) {
        for (int channel = 0; channel < size; ++channel)
            columns[channel][piece] = rows[piece * length + channel];
    }
    for (int piece = 0; piece < count; ++piece) {
        for (int first = 0; first < count; first += lanes) {
            std::array<float, lanes> squares{};
            for (int channel = 0; channel < size; ++channel) {
                const float own = columns[channel][piece], *others = &columns[channel][first];
                for (int lane = 0; lane < lanes; ++lane)
                    squares[lane] += (others[lane] - own) * (others[lane] - own);
            }
            for (int lane = 0; lane < lanes; ++lane)
                table[piece][first + lane] = 1 / ((1 + squares[lane]) * (1 + squares[lane]));
        }
        table[piece][piece] = 0;
    }
}

/// From a piece to the marks of each kind, by the borders' strengths and then by their supports.
/// A fourth kind only fills the vector.
using Paths = std::array<float, 8>;
constexpr int path_index(Kind kind, int way) { return 4 * way + kind; }

void relax(float* __restrict first, float* __restrict second, float strength, float support) {
    constexpr Paths by_support{0, 0, 0, 0, 1, 1, 1, 1};
#pragma GCC unroll 1  // Unrolled, it would not be vectorised.
    for (std::size_t lane = 0; lane < by_support.size(); ++lane) {
        const float step = (by_support[lane] > 0 ? support : strength) + 0.02F;
        const float a = first[lane], b = second[lane];
        first[lane] = std::min(a, b + step);
        second[lane] = std::min(b, a + step);
    }
}

/// Relaxes every border until nothing changes, which takes a few passes on so small a graph.
LEFFORT_NARROW_CLONES void shorten(const std::vector<Measures::Border>& borders,
                                   std::array<Paths, Pieces::most>& paths) {
    const auto cross = [&](const Measures::Border& border) {
        relax(paths[border.first].data(), paths[border.second].data(), border.strength,
              border.support);
    };
    for (std::array<Paths, Pieces::most> before{}; before != paths;) {
        before = paths;
        std::for_each(borders.begin(), borders.end(), cross);
        std::for_each(borders.rbegin(), borders.rend(), cross);
    }
}

bool is_marked(const Turn& turn, Kind kind, const Pieces& all, const Features& features,
               int piece) {
    // What lies mostly outside the box is as good as marked.
    return all.groups[piece].marks[kind] > 0 ||
           (kind == negative && turn.known.box && features.groups[piece].share_in_box < 0.3F);
}

std::array<Paths, Pieces::most> shortest_paths(const Turn& turn, const Pieces& all,
                                               const Measures& measures, const Features& features) {
    std::array<Paths, Pieces::most> paths{};
    for (int piece = 0; piece < all.count; ++piece) {
        for (const Kind kind : {positive, negative, asking}) {
            if (is_marked(turn, kind, all, features, piece)) continue;
            paths[piece][path_index(kind, 0)] = paths[piece][path_index(kind, 1)] = far;
        }
    }
    shorten(measures.borders, paths);
    return paths;
}

/// To one kind of mark: in pixels, and by the two kinds of path.
using Distances = std::array<std::array<float, Pieces::most>, 3>;

Distances describe_nearness(const Turn& turn, Kind kind, float scale, const Pieces& all,
                            const Measures& measures, const std::array<Paths, Pieces::most>& paths,
                            Features& features) {
    const int count = all.count;
    std::vector<float> joint_levels(all.groups.size(), 1.2F);
    for (auto group = static_cast<int>(all.groups.size()) - 1; group >= 0; --group) {
        const Pieces::Group& one = all.groups[group];
        if (one.parent >= 0) joint_levels[group] = joint_levels[one.parent];
        if (one.marks[kind] > 0) joint_levels[group] = features.groups[group].level;
    }
    Distances distances{};
    std::array<std::array<float, Pieces::most>, 3> likeness{};
    for (int piece = 0; piece < count; ++piece) {
        distances[0][piece] = nearest(turn.few[kind], measures.shapes[piece]);
        for (int way = 0; way < 2; ++way)
            distances[1 + way][piece] = paths[piece][path_index(kind, way)];
        if (!is_marked(turn, kind, all, features, piece)) continue;
        for (int table = 0; table < 3; ++table) {
            const Units<Pieces::most>& row = features.likeness[table][piece];
            for (int other = 0; other < count; ++other)
                likeness[table][other] = std::max(likeness[table][other], row[other]);
            likeness[table][piece] = 1;
        }
    }
    const float sign = kind == asking ? turn.direction() : 1;
    for (int piece = 0; piece < count; ++piece) {
        Nearness& own = features.pieces[piece].nearness[kind];
        own.distance = sign * closeness(2 * distances[0][piece] / scale);
        own.joint_level = sign * (1.2F - joint_levels[piece]);
        for (int way = 0; way < 2; ++way)
            own.path[way] = sign * closeness(2 * distances[1 + way][piece]);
        for (int table = 0; table < 3; ++table)
            own.likeness[table] = sign * std::sqrt(likeness[table][piece]);
    }
    return distances;
}

}  // namespace

Features::Features(const Hierarchy& hierarchy, const Turn& turn, const Pieces& all,
                   const Measures& measures)
    : pieces(all.count) {
    const Nodes& nodes = hierarchy.nodes();
    const int count = all.count;
    groups.reserve(all.groups.size());
    links.reserve(2 * measures.borders.size());
    for (int group = 0; group < static_cast<int>(all.groups.size()); ++group) {
        groups.push_back(describe_group(nodes, turn, all, measures, group));
    }
    for (const Measures::Border& border : measures.borders) {
        for (const auto& [from, to] :
             {std::pair(border.first, border.second), {border.second, border.first}}) {
            const float share =
                border.length / (measures.shapes[to].border + measures.shapes[to].on_frame);
            links.push_back(
                {from, to, share, share * (1 - border.strength) * (1 - border.support)});
            pieces[to].openness += links.back().open_share;
        }
    }
    for (auto& table : likeness) table.resize(count);
    fill_likeness(measures.colors.data(), count, Measures::color_size, Measures::color_size,
                  likeness[0].data());
    fill_likeness(measures.embeddings.data(), count, 2 * half, half, likeness[1].data());
    fill_likeness(&measures.embeddings[half], count, 2 * half, half, likeness[2].data());

    const std::optional<Box>& box = turn.known.box;
    const float scale = std::sqrt(box ? real(box->area()) : real(nodes.all.back().area) / 16);
    const std::array paths = shortest_paths(turn, all, measures, *this);
    std::array<Distances, 3> distances;
    for (const Kind kind : {positive, negative, asking})
        distances[kind] = describe_nearness(turn, kind, scale, all, measures, paths, *this);
    for (int piece = 0; piece < count; ++piece) {
        const auto balance = [&](int way) {
            const float a = distances[positive][way][piece], b = distances[negative][way][piece];
            return (b - a) / (b + a + 1e-3F);
        };
        PieceFeatures& own = pieces[piece];
        for (const Kind kind : {positive, negative})
            own.log_marks[kind] = fast_log(1 + static_cast<float>(turn.few[kind].size())) / 2;
        own.distance_balance = balance(0);
        own.path_balance = {balance(1), balance(2)};
        own.has_embedding = Sampler::exists(hierarchy.appearance(), Appearance::embedding) ? 1 : 0;
        if (!turn.is_correction()) continue;
        own.wish = turn.direction();
        own.is_nested = turn.nesting > 1 ? 1 : 0;
        own.log_depth = std::max(fast_log(turn.depth / scale) / 2 + 1.3F, -1.5F);
        own.within_depth = 2 * own.wish * closeness(distances[asking][0][piece] / turn.depth);
    }
}

}  // namespace leffort
