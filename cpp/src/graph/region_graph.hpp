#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/clones.hpp"
#include "support/huge_pages.hpp"

namespace leffort {

/// Regions and the borders between them, each carrying data of the caller's choice.
///
/// A region's borders form a list of links, where link 2b + s is side s of border b. Ended borders
/// leave a list when it is next walked. A merge walks only the region with fewer neighbours.
template <class RegionData, class BorderData>
class RegionGraph {
public:
    static constexpr std::int32_t none = -1;

    /// Says that a neighbour of the region that a merge kept already had a border with it.
    struct Mark {
        std::int32_t made_at;
        std::int32_t border;
    };
    struct Region {
        std::int32_t first_link = none;
        std::int32_t degree = 0;
        std::int32_t changed_at = 0;  ///< The number of merges made when it last grew.
        int waits_for = 0;            ///< The merger's chunk before which it must not merge.
        Mark mark{};
        RegionData data{};
    };
    struct Border {
        std::array<std::int32_t, 2> regions;
        std::array<std::int32_t, 2> next_links;
        std::int32_t priced_at;  ///< The number of merges made when `cost` was worked out.
        float cost;
        BorderData data;

        [[nodiscard]] bool ended() const { return regions[0] == none; }
    };

    std::vector<Region> regions;
    std::vector<Border> borders;
    /// For each border, two atoms that touch across it.
    std::vector<std::array<std::int32_t, 2>> witnesses;

    int chunks_swept = 0;

    explicit RegionGraph(std::size_t region_count) {
        reserve_in_huge_pages(regions, region_count);
        regions.resize(region_count);
        // Pixels have two borders each; no planar graph has three.
        reserve_in_huge_pages(borders, 3 * region_count);
        reserve_in_huge_pages(witnesses, 3 * region_count);
    }

    [[nodiscard]] std::int32_t merges_made() const { return merges_made_; }

    std::int32_t add_border(std::int32_t a, std::int32_t b, const BorderData& data) {
        const auto index = static_cast<std::int32_t>(borders.size());
        borders.push_back({{a, b}, {none, none}, none, 0, data});
        witnesses.push_back({a, b});
        attach(2 * index, a);
        attach(2 * index + 1, b);
        return index;
    }

    /// The border between two regions, or `none`.
    std::int32_t border_between(std::int32_t a, std::int32_t b) {
        if (regions[b].degree < regions[a].degree) std::swap(a, b);
        for (std::int32_t* slot = &regions[a].first_link; *slot != none;) {
            const std::int32_t link = *slot;
            if (borders[link >> 1].ended()) {
                *slot = next(link);
            } else if (across(link) == b) {
                // The specks between two large regions all ask for one border, so it moves first.
                *slot = next(link);
                next(link) = std::exchange(regions[a].first_link, link);
                return link >> 1;
            } else {
                slot = &next(link);
            }
        }
        return none;
    }

    /// Calls `visit(link)` for the region's borders while it returns true.
    template <class Visit>
    void for_each_link(std::int32_t region, Visit&& visit) {
        for (std::int32_t* slot = &regions[region].first_link; *slot != none;) {
            const std::int32_t link = *slot;
            if (borders[link >> 1].ended()) {
                *slot = next(link);
            } else if (visit(link)) {
                slot = &next(link);
            } else {
                return;
            }
        }
    }

    [[nodiscard]] bool outdated(const Border& border) const {
        return border.priced_at < std::max(regions[border.regions[0]].changed_at,
                                           regions[border.regions[1]].changed_at);
    }

    /// Merges the two regions of a border and returns the one that stays. Of two borders with one
    /// neighbour, the cheaper stays and takes in the other.
    template <class Effort>
    std::int32_t merge_across(std::int32_t index, Effort& effort) {
        auto [kept, gone] = borders[index].regions;
        if (regions[kept].degree < regions[gone].degree) std::swap(kept, gone);
        effort.unite(regions[kept].data, regions[gone].data, borders[index].data);
        regions[kept].changed_at = ++merges_made_;
        --regions[kept].degree;
        borders[index].regions[0] = none;

        // One walk marks the kept region's neighbours, unless there are so many that it is quicker
        // to search from each neighbour of the other.
        const bool marked = regions[kept].degree <= 6 * regions[gone].degree;
        if (marked) {
            for_each_link(kept, [&](std::int32_t link) {
                regions[across(link)].mark = {merges_made_, link >> 1};
                return true;
            });
        }
        const auto twin_with = [&, kept = kept](std::int32_t neighbour) {
            if (!marked) return border_between(neighbour, kept);
            const Mark mark = regions[neighbour].mark;
            return mark.made_at == merges_made_ ? mark.border : none;
        };

        for (std::int32_t link = regions[gone].first_link, following = none; link != none;
             link = following) {
            Border& moving = borders[link >> 1];
            following = next(link);
            if (moving.ended()) continue;
            const std::int32_t neighbour = across(link);
            const std::int32_t twin = twin_with(neighbour);
            if (twin != none) {
                --regions[neighbour].degree;
                const bool twin_stays = borders[twin].cost <= moving.cost;
                Border& dearer = twin_stays ? moving : borders[twin];
                effort.join((twin_stays ? borders[twin] : moving).data, dearer.data);
                dearer.regions[0] = none;
                if (twin_stays) continue;
                --regions[kept].degree;
            }
            moving.regions[link & 1] = kept;
            attach(link, kept);
        }
        return kept;
    }

    /// Borders come up in no spatial order, so those of a queue are fetched ahead of their turn,
    /// then their regions, and then the start of those regions' lists.
    void prefetch_ahead(const std::int32_t* queue, std::size_t length) const {
        if (length <= 12) return;
        prefetch(&borders[queue[12]]);
        prefetch(&witnesses[queue[12]]);
        for (int side = 0; side < 2; ++side) {
            prefetch(&regions[std::max(borders[queue[6]].regions[side], 0)]);
            const Region& region = regions[std::max(borders[queue[3]].regions[side], 0)];
            prefetch(&borders[std::max(region.first_link, 0) >> 1]);
        }
    }

private:
    std::int32_t& next(std::int32_t link) { return borders[link >> 1].next_links[link & 1]; }
    [[nodiscard]] std::int32_t across(std::int32_t link) const {
        return borders[link >> 1].regions[~link & 1];
    }

    void attach(std::int32_t link, std::int32_t region) {
        next(link) = std::exchange(regions[region].first_link, link);
        ++regions[region].degree;
    }

    std::int32_t merges_made_ = 0;
};

}  // namespace leffort
