#pragma once

#include <cstdint>
#include <vector>

namespace leffort {

/// One row of the pixels within the matching radius of another.
struct Reach {
    std::int32_t offset = 0;          ///< From that pixel's index to the first of these.
    std::vector<std::int32_t> costs;  ///< 100 times their distances, rounded.
};

/// The disc of `radius`, for rows of `stride`.
[[nodiscard]] std::vector<Reach> reaches_within(double radius, int stride);

/// Pairs machine pixels with one annotator's: as many as possible, then at the least total cost,
/// then preferring machine pixels in a fixed shuffled order. The matched machine pixels are thus
/// unique, whatever the order of additions and removals.
///
/// It is a maximum-weight matching kept optimal with its dual prices, so each change costs one
/// shortest-path search that rarely leaves the neighbourhood.
class Matching {
public:
    /// Pixels are rising indices into a canvas of `canvas_size`, with a margin as wide as any
    /// reach. Matchings with different seeds break ties independently.
    Matching(const std::vector<std::int32_t>& human_pixels, std::vector<Reach> reaches,
             std::size_t canvas_size, std::uint32_t seed);

    void add(std::int32_t pixel);
    void remove(std::int32_t pixel);

    [[nodiscard]] bool is_matched(std::int32_t pixel) const {
        return machine_at_[pixel] >= 0 && nodes_[machine_at_[pixel]].partner != none;
    }
    [[nodiscard]] std::int64_t total_cost() const;

private:
    static constexpr std::int32_t none = -1;
    static constexpr std::int32_t out_of_reach = -2;
    static constexpr std::int32_t block = 8;

    struct Edge {
        std::int32_t node;
        std::int32_t cost;
    };
    /// Two nodes' prices sum to at most their edge's cost, and exactly that if they are partners.
    /// An unmatched node's price is its ceiling, which no price exceeds.
    struct Node {
        std::int64_t price = 0;
        std::int64_t distance = unreached;
        std::int64_t to_end = 0;  ///< What it adds to end a search's path here.
        std::int64_t ceiling = 0;
        std::int32_t partner = none;
        std::int32_t reached_from = none;
        std::vector<Edge> edges;
    };
    static constexpr std::int64_t unreached = INT64_MAX;

    void settle(std::int32_t start);

    std::vector<Reach> reaches_;
    std::vector<std::int32_t> human_pixels_;
    std::vector<std::int32_t> humans_before_;  ///< Each block of the canvas.
    std::vector<std::int32_t> machine_at_;
    std::vector<Node> nodes_;  ///< The annotator's pixels come first.
    std::vector<std::int32_t> free_nodes_;
    std::vector<std::int32_t> touched_;
    std::vector<std::int32_t> frontier_;
    std::size_t human_count_;
    std::uint32_t seed_;
};

}  // namespace leffort
