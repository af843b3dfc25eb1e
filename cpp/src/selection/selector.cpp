#include "selection/selector.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "support/clones.hpp"
#include "support/fast_math.hpp"

namespace leffort {
namespace {

constexpr int width = SelectorWeights::width;
using State = std::array<float, width>;

/// `sums` gains the product, and is then held to 0 or more.
LEFFORT_CLONES void add_and_rectify(const float* inputs, int count, const State* weights,
                                    const State& bias, State& sums) {
    State own = bias;
    for (int input = 0; input < count; ++input) {
        for (int unit = 0; unit < width; ++unit) own[unit] += inputs[input] * weights[input][unit];
    }
    for (int unit = 0; unit < width; ++unit) sums[unit] = std::max(sums[unit] + own[unit], 0.0F);
}

/// The parts are runs of floats, which are laid end to end.
template <int inputs, class... Parts>
void apply(const Dense<inputs, width>& layer, State& state, const Parts&... parts) {
    static_assert((sizeof(Parts) + ...) == inputs * sizeof(float));
    std::array<float, inputs> row{};
    auto* place = reinterpret_cast<unsigned char*>(row.data());
    ((std::memcpy(place, &parts, sizeof(Parts)), place += sizeof(Parts)), ...);
    add_and_rectify(row.data(), inputs, layer.weights.data(), layer.bias, state);
}

std::vector<float> scores(const Dense<width, 1>& layer, const std::vector<State>& states) {
    std::vector<float> result;
    for (const State& state : states) {
        float sum = layer.bias[0];
        for (int unit = 0; unit < width; ++unit) sum += state[unit] * layer.weights[unit][0];
        result.push_back(sum);
    }
    return result;
}

void add_scaled(State& sum, const State& state, float factor) {
    for (int unit = 0; unit < width; ++unit) sum[unit] += factor * state[unit];
}

State scaled(State state, float factor) {
    for (float& value : state) value *= factor;
    return state;
}

/// Each group's state, from the mean of its pieces' and its share of the object so far.
std::vector<State> sum_up(const SelectorWeights::Round& round, const Pieces& pieces,
                          const Measures& measures, const Features& features,
                          const std::vector<State>& states, const std::vector<float>& chances) {
    std::vector<State> sums(pieces.groups.size()), groups(sums.size());
    std::vector<float> masses(sums.size());
    for (int group = 0; group < static_cast<int>(sums.size()); ++group) {
        if (group < pieces.count) {
            sums[group] = scaled(states[group], measures.shapes[group].area);
            masses[group] = chances[group] * measures.shapes[group].area;
        }
        if (const int parent = pieces.groups[group].parent; parent >= 0) {
            add_scaled(sums[parent], sums[group], 1);
            masses[parent] += masses[group];
        }
    }
    for (std::size_t group = 0; group < sums.size(); ++group) {
        const float area = measures.shapes[group].area;
        apply(round.group, groups[group], scaled(sums[group], 1 / area), masses[group] / area,
              masses[group] / (masses.back() + 1), features.groups[group]);
    }
    return groups;
}

/// For each group, the mean of itself and the groups above it, weighed by attention.
std::vector<State> hand_down(const SelectorWeights::Round& round, const Pieces& pieces,
                             const std::vector<State>& groups) {
    std::vector<float> weights = scores(round.attention, groups);
    std::vector<State> sums(groups.size());
    for (auto group = static_cast<int>(groups.size()) - 1; group >= 0; --group) {
        weights[group] = fast_exp(std::clamp(weights[group], -10.0F, 10.0F));
        sums[group] = scaled(groups[group], weights[group]);
        if (const int parent = pieces.groups[group].parent; parent >= 0) {
            add_scaled(sums[group], sums[parent], 1);
            weights[group] += weights[parent];
        }
    }
    for (int piece = 0; piece < pieces.count; ++piece)
        sums[piece] = scaled(sums[piece], 1 / weights[piece]);
    return sums;
}

LEFFORT_CLONES void add_rows(const float* table, const float* factors, int count, float* sums) {
    for (int row = 0; row < count; ++row, table += count) {
        for (int column = 0; column < count; ++column) sums[column] += factors[row] * table[column];
    }
}

/// For each piece, from -1 to 1: whether it looks more like the object so far or like the rest.
std::vector<float> resemblance(const std::vector<float>& likeness, const Measures& measures,
                               const std::vector<float>& chances) {
    const auto count = static_cast<int>(chances.size());
    std::array<std::vector<float>, 2> densities;
    for (const Kind kind : {positive, negative}) {
        std::vector<float> weights(count);
        float total = 1;
        for (int piece = 0; piece < count; ++piece) {
            const float chance = kind == positive ? chances[piece] : 1 - chances[piece];
            total += weights[piece] = chance * std::sqrt(measures.shapes[piece].area);
        }
        for (float& weight : weights) weight /= total;
        densities[kind].resize(count);
        add_rows(likeness.data(), weights.data(), count, densities[kind].data());
    }
    std::vector<float> result(count);
    std::transform(densities[positive].begin(), densities[positive].end(),
                   densities[negative].begin(), result.begin(),
                   [](float a, float b) { return (a - b) / (a + b + 1e-3F); });
    return result;
}

}  // namespace

Verdict judge(const SelectorWeights& weights, const Pieces& pieces, const Measures& measures,
              const Features& features) {
    std::vector<State> states(pieces.count), groups;
    for (int piece = 0; piece < pieces.count; ++piece) {
        apply(weights.start, states[piece], features.groups[piece], features.pieces[piece]);
    }
    std::vector<float> belief = scores(weights.belief, states), chances(pieces.count);
    for (const SelectorWeights::Round& round : weights.each_round) {
        std::transform(belief.begin(), belief.end(), chances.begin(),
                       [](float odds) { return 1 / (1 + fast_exp(-odds)); });
        groups = sum_up(round, pieces, measures, features, states, chances);
        const std::vector<State> above = hand_down(round, pieces, groups);
        struct Around {
            State state;
            float chance;
            float open_chance;
        };
        std::vector<Around> around(pieces.count);
        for (const auto& [from, to, share, open_share] : features.links) {
            add_scaled(around[to].state, states[from], open_share);
            around[to].chance += share * chances[from];
            around[to].open_chance += open_share * chances[from];
        }
        std::array<std::vector<float>, 3> alike;
        for (std::size_t table = 0; table < alike.size(); ++table)
            alike[table] = resemblance(features.likeness[table], measures, chances);
        for (int piece = 0; piece < pieces.count; ++piece) {
            apply(round.piece, states[piece], states[piece], above[piece], around[piece],
                  chances[piece], alike[0][piece], alike[1][piece], alike[2][piece]);
        }
        belief = scores(round.belief, states);
    }
    return {std::move(belief), scores(weights.wholeness, groups)};
}

}  // namespace leffort
