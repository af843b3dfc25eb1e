#include "evaluation/matching.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace leffort {
namespace {

// Three tiers of one integer: being matched outweighs any cost, and cost outweighs any tie rank.
constexpr int rank_bits = 28;
constexpr std::int64_t unmatched_penalty = std::int64_t{1} << 59;

std::int64_t scaled(std::int32_t cost) { return std::int64_t{cost} << rank_bits; }

/// One-to-one on 28 bits.
std::int64_t tie_rank(std::uint32_t pixel, std::uint32_t seed) {
    constexpr std::uint32_t mask = (1U << rank_bits) - 1;
    std::uint32_t rank = (pixel + seed * 0x51ed270bU) * 0x9e3779b1U & mask;
    rank ^= rank >> 14U;
    return rank * 0x85ebca6bU & mask;
}

}  // namespace

std::vector<Reach> reaches_within(double radius, int stride) {
    std::vector<Reach> reaches;
    const int most = static_cast<int>(radius);
    for (int y = -most; y <= most; ++y) {
        Reach& reach = reaches.emplace_back();
        for (int x = -most; x <= most; ++x) {
            const double distance = std::sqrt(1.0 * x * x + 1.0 * y * y);
            if (distance > radius) continue;
            if (reach.costs.empty()) reach.offset = y * stride + x;
            reach.costs.push_back(static_cast<std::int32_t>(std::lround(100 * distance)));
        }
    }
    return reaches;
}

Matching::Matching(const std::vector<std::int32_t>& human_pixels, std::vector<Reach> reaches,
                   std::size_t canvas_size, std::uint32_t seed)
    : reaches_(std::move(reaches)),
      human_pixels_(human_pixels),
      humans_before_(canvas_size / block + 2),
      machine_at_(canvas_size, out_of_reach),
      nodes_(human_pixels.size()),
      human_count_(human_pixels.size()),
      seed_(seed) {
    for (Node& node : nodes_) node.edges.reserve(16);
    for (const std::int32_t pixel : human_pixels) {
        ++humans_before_[pixel / block + 1];
        for (const Reach& reach : reaches_) {
            std::fill_n(&machine_at_[pixel + reach.offset], reach.costs.size(), none);
        }
    }
    std::partial_sum(humans_before_.begin(), humans_before_.end(), humans_before_.begin());
    human_pixels_.push_back(INT32_MAX);  // Ends every scan.
}

void Matching::add(std::int32_t pixel) {
    if (machine_at_[pixel] == out_of_reach) return;
    if (free_nodes_.empty()) {
        free_nodes_.push_back(static_cast<std::int32_t>(nodes_.size()));
        nodes_.emplace_back().edges.reserve(12);
    }
    const std::int32_t index = machine_at_[pixel] = free_nodes_.back();
    free_nodes_.pop_back();
    Node& node = nodes_[index];
    node.ceiling = unmatched_penalty + tie_rank(pixel, seed_);
    for (const Reach& reach : reaches_) {
        const std::int32_t first = pixel + reach.offset;
        const std::int32_t end = first + static_cast<std::int32_t>(reach.costs.size());
        for (std::int32_t human = humans_before_[first / block]; human_pixels_[human] < end;
             ++human) {
            if (human_pixels_[human] < first) continue;
            const std::int32_t cost = reach.costs[human_pixels_[human] - first];
            node.edges.push_back({human, cost});
            nodes_[human].edges.push_back({index, cost});
        }
    }
    settle(index);
}

void Matching::remove(std::int32_t pixel) {
    if (machine_at_[pixel] == out_of_reach) return;
    const std::int32_t index = std::exchange(machine_at_[pixel], none);
    Node& node = nodes_[index];
    for (const Edge& edge : node.edges) {
        std::vector<Edge>& back = nodes_[edge.node].edges;
        *std::find_if(back.begin(), back.end(),
                      [&](const Edge& other) { return other.node == index; }) = back.back();
        back.pop_back();
    }
    node.edges.clear();
    free_nodes_.push_back(index);
    if (const std::int32_t human = std::exchange(node.partner, none); human != none) {
        nodes_[human].partner = none;
        settle(human);
    }
}

std::int64_t Matching::total_cost() const {
    std::int64_t total = 0;
    for (std::size_t human = 0; human < human_count_; ++human) {
        for (const Edge& edge : nodes_[human].edges) {
            total += edge.node == nodes_[human].partner ? edge.cost : 0;
        }
    }
    return total;
}

/// Restores optimality round one unmatched node, by the cheapest alternating path from it. The
/// path ends at a free node of the other side, or leaves one of this side unmatched instead.
void Matching::settle(std::int32_t start) {
    Node* const nodes = nodes_.data();
    std::int64_t start_price = nodes[start].ceiling;
    for (const Edge& edge : nodes[start].edges) {
        start_price = std::min(start_price, scaled(edge.cost) - nodes[edge.node].price);
    }
    nodes[start].price = start_price;

    std::int64_t best = nodes[start].ceiling - start_price;
    std::int32_t last = none;  // On the other side; its partner, if any, is the one to be left.
    touched_.clear();
    frontier_.clear();
    for (auto [distance, from] = std::pair(std::int64_t{0}, start); distance < best;) {
        const std::int64_t base = distance - nodes[from].price;
        for (const Edge& edge : nodes[from].edges) {
            Node& to = nodes[edge.node];
            const std::int64_t through = base + scaled(edge.cost) - to.price;
            if (through >= std::min(to.distance, best)) continue;
            if (to.distance == unreached) {
                touched_.push_back(edge.node);
                to.to_end = 0;
                if (to.partner != none) {
                    to.to_end = nodes[to.partner].ceiling - nodes[to.partner].price;
                    frontier_.push_back(edge.node);
                }
            }
            to.distance = through;
            to.reached_from = from;
            if (through + to.to_end < best) {
                best = through + to.to_end;
                last = edge.node;
            }
        }
        // Along a contour each step shortens most of the frontier, so a heap would only churn.
        distance = unreached;
        std::int32_t* nearest = nullptr;
        for (std::int32_t& node : frontier_) {
            const bool nearer = nodes[node].distance < distance;
            nearest = nearer ? &node : nearest;
            distance = nearer ? nodes[node].distance : distance;
        }
        if (nearest == nullptr) break;
        from = nodes[std::exchange(*nearest, frontier_.back())].partner;
        frontier_.pop_back();
    }

    nodes[start].price += best;
    for (const std::int32_t index : touched_) {
        Node& node = nodes[index];
        const std::int64_t slack = best - std::exchange(node.distance, unreached);
        if (slack <= 0) continue;
        node.price -= slack;
        nodes[node.partner].price += slack;
    }
    if (last != none && nodes[last].partner != none) nodes[nodes[last].partner].partner = none;
    while (last != none) {
        const std::int32_t from = nodes[last].partner = nodes[last].reached_from;
        last = std::exchange(nodes[from].partner, last);
    }
}

}  // namespace leffort
