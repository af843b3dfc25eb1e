#include "selection/selector.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "selection/product.hpp"
#include "support/clones.hpp"
#include "support/fast_math.hpp"

namespace leffort {
namespace {

constexpr int width = SelectorWeights::width, most = Pieces::most;
using State = Units<width>;
using ByPiece = std::array<float, most>;

// Each layer's inputs, in the order of its weights.
struct StartInputs {
    GroupFeatures group;
    PieceFeatures piece;
};
struct GroupInputs {
    State mean;
    float chance;
    float share_of_object;
    GroupFeatures features;
};
struct PieceInputs {
    State own;
    State above;
    State around;
    float chance_around;
    float open_chance_around;
    float chance;
    std::array<float, 3> resemblance;
};

LEFFORT_CLONES void finish(const std::array<float, width>& bias, std::vector<State>& states) {
    for (State& state : states) {
        state.add(bias);
        state.rectify();
    }
}

/// The states gain the layer's answer, and are then held to 0 or more.
template <int length, class Inputs>
void apply(const Dense<length, width>& layer, const std::vector<Inputs>& inputs,
           std::vector<State>& states) {
    static_assert(sizeof(Inputs) - length * sizeof(float) < alignof(Inputs),
                  "only padding is spare");
    add_product({reinterpret_cast<const float*>(inputs.data()), sizeof(Inputs) / sizeof(float),
                 length, static_cast<int>(inputs.size())},
                layer.weights[0].data(), states.data());
    finish(layer.bias, states);
}

LEFFORT_CLONES void score(const Dense<width, 1>& layer, const std::vector<State>& states,
                          std::vector<float>& scores) {
    constexpr int lanes = 8;
    for (std::size_t index = 0; index < scores.size(); ++index) {
        std::array<float, lanes> sums{};
        for (int first = 0; first < width; first += lanes) {
#pragma GCC unroll 1  // Unrolled, it would not be vectorised.
            for (int lane = 0; lane < lanes; ++lane)
                sums[lane] += states[index][first + lane] * layer.weights[first + lane][0];
        }
        scores[index] = std::accumulate(sums.begin(), sums.end(), layer.bias[0]);
    }
}

/// Gives each group the mean of its pieces' states, and its share of the object so far.
LEFFORT_CLONES void sum_up(const Pieces& pieces, const Measures& measures, const State* states,
                           const ByPiece& chances, GroupInputs* inputs) {
    const auto count = static_cast<int>(pieces.groups.size());
    float object_area = 1;
    for (int group = 0; group < count; ++group) {
        const bool is_piece = group < pieces.count;
        inputs[group].mean = is_piece ? states[group] : State{};
        inputs[group].chance = is_piece ? chances[group] : 0;
        object_area += inputs[group].chance * measures.shapes[group].area;
    }
    for (int group = 0; group < count; ++group) {
        GroupInputs& own = inputs[group];
        const float area = measures.shapes[group].area;
        own.share_of_object = own.chance * area / object_area;
        if (const int parent = pieces.groups[group].parent; parent >= 0) {
            const float share = area / measures.shapes[parent].area;
            inputs[parent].mean.add(own.mean, share);
            inputs[parent].chance += share * own.chance;
        }
    }
}

/// Turns each group's state into the mean of itself and the groups above it, weighed by attention.
LEFFORT_CLONES void hand_down(const Pieces& pieces, std::vector<float>& attention, State* groups) {
    for (float& weight : attention) weight = fast_exp(std::clamp(weight, -10.0F, 10.0F));
    for (auto group = static_cast<int>(pieces.groups.size()) - 2; group >= 0; --group) {
        const int parent = pieces.groups[group].parent;
        const float total = attention[group] + attention[parent];
        groups[group].scale(attention[group] / total);
        groups[group].add(groups[parent], attention[parent] / total);
        attention[group] = total;
    }
}

LEFFORT_CLONES void listen(const Features& features, const State* states, const State* above,
                           const ByPiece& chances, PieceInputs* inputs) {
    for (std::size_t piece = 0; piece < features.pieces.size(); ++piece)
        inputs[piece] = {states[piece], above[piece], {}, 0, 0, chances[piece], {}};
    for (const auto& [from, to, share, open_share] : features.links) {
        inputs[to].around.add(states[from], open_share);
        inputs[to].chance_around += share * chances[from];
        inputs[to].open_chance_around += open_share * chances[from];
    }
}

/// For each piece, from -1 to 1: whether it looks more like the object so far or like the rest.
LEFFORT_CLONES void fill_resemblance(const Features& features, const Measures& measures,
                                     const ByPiece& chances, PieceInputs* inputs) {
    const auto count = static_cast<int>(features.pieces.size());
    ByPiece in_object{}, in_rest{};
    float object_total = 1, rest_total = 1;
    for (int piece = 0; piece < count; ++piece) {
        const float size = std::sqrt(measures.shapes[piece].area);
        object_total += in_object[piece] = chances[piece] * size;
        rest_total += in_rest[piece] = (1 - chances[piece]) * size;
    }
    constexpr int lanes = 32;
    for (int table = 0; table < 3; ++table) {
        for (int first = 0; first < count; first += lanes) {
            std::array<float, lanes> object{}, rest{};
            for (int other = 0; other < count; ++other) {
                const float* const row = &features.likeness[table][other][first];
                for (int lane = 0; lane < lanes; ++lane) {
                    object[lane] += in_object[other] * row[lane];
                    rest[lane] += in_rest[other] * row[lane];
                }
            }
            for (int lane = 0; lane < lanes; ++lane) {
                const float a = object[lane] / object_total, b = rest[lane] / rest_total;
                object[lane] = (a - b) / (a + b + 1e-3F);
            }
            for (int lane = 0; lane < std::min(lanes, count - first); ++lane)
                inputs[first + lane].resemblance[table] = object[lane];
        }
    }
}

}  // namespace

Verdict judge(const SelectorWeights& weights, const Pieces& pieces, const Measures& measures,
              const Features& features) {
    const int count = pieces.count, group_count = 2 * count - 1;
    std::vector<State> states(Rows::padded(count)), groups(Rows::padded(group_count));
    std::vector<StartInputs> start_inputs(states.size());
    std::vector<PieceInputs> piece_inputs(states.size());
    std::vector<GroupInputs> group_inputs(groups.size());
    for (int piece = 0; piece < count; ++piece)
        start_inputs[piece] = {features.groups[piece], features.pieces[piece]};
    for (int group = 0; group < group_count; ++group)
        group_inputs[group].features = features.groups[group];

    Verdict verdict{std::vector<float>(count), std::vector<float>(group_count)};
    std::vector<float> attention(group_count);
    apply(weights.start, start_inputs, states);
    score(weights.belief, states, verdict.belief);
    for (const SelectorWeights::Round& round : weights.each_round) {
        ByPiece chances{};
        std::transform(verdict.belief.begin(), verdict.belief.end(), chances.begin(), chance);
        sum_up(pieces, measures, states.data(), chances, group_inputs.data());
        std::fill(groups.begin(), groups.end(), State{});
        apply(round.group, group_inputs, groups);
        if (&round == &weights.each_round.back())
            score(weights.wholeness, groups, verdict.wholeness);
        score(round.attention, groups, attention);
        hand_down(pieces, attention, groups.data());
        listen(features, states.data(), groups.data(), chances, piece_inputs.data());
        fill_resemblance(features, measures, chances, piece_inputs.data());
        apply(round.piece, piece_inputs, states);
        score(round.belief, states, verdict.belief);
    }
    return verdict;
}

}  // namespace leffort
