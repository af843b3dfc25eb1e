#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "graph/link_lists.hpp"

namespace leffort {

/// Regions and the borders between them, each carrying data of the caller's choice. Region 0 has
/// no borders.
///
/// A region lists its borders as links, where link 2b + s is side s of border b. Ended borders
/// leave a list when it is next walked. A merge takes time in proportion to the shorter list.
template <class RegionData, class BorderData>
class RegionGraph {
public:
    static constexpr std::int32_t none = -1;

    struct Region {
        LinkLists::List links;
        int waits_for = 0;  ///< The merger's chunk before which it must not merge.
        RegionData data{};
    };
    struct Border {
        std::array<std::int32_t, 2> regions;  ///< Both 0 once it has ended.
        std::int32_t priced_at;  ///< The number of merges made when `cost` was worked out.
        float cost;
        BorderData data;

        [[nodiscard]] bool ended() const { return regions[0] == 0; }
    };

    std::vector<Region> regions;
    std::vector<Border> borders;
    /// For each border, two atoms that touch across it.
    std::vector<std::array<std::int32_t, 2>> witnesses;
    int chunks_swept = 0;

    explicit RegionGraph(std::size_t region_count)
        : lists_(region_count), marks_(region_count), changed_at_(region_count) {
        reserve_in_huge_pages(regions, region_count);
        for (std::size_t index = 0; index < region_count; ++index) {
            regions.push_back({LinkLists::empty_list(index)});
        }
        // Pixels have two borders each; no planar graph has three.
        reserve_in_huge_pages(borders, 3 * region_count);
        reserve_in_huge_pages(witnesses, 3 * region_count);
    }

    [[nodiscard]] std::int32_t merges_made() const { return merges_made_; }

    std::int32_t add_border(std::int32_t a, std::int32_t b, const BorderData& data) {
        const auto index = static_cast<std::int32_t>(borders.size());
        // Field by field: copying a pair that was just written in halves stalls the processor.
        Border& border = borders.emplace_back();
        std::array<std::int32_t, 2>& witness = witnesses.emplace_back();
        border.regions[0] = witness[0] = a;
        border.regions[1] = witness[1] = b;
        border.data = data;
        lists_.append(regions[a].links, 2 * index);
        lists_.append(regions[b].links, 2 * index + 1);
        return index;
    }

    /// The indices of the borders that have not ended. No border may be added after the first call.
    const std::vector<std::int32_t>& live_borders() {
        if (live_.empty()) {
            live_.resize(borders.size());
            std::iota(live_.begin(), live_.end(), 0);
        }
        std::size_t count = 0;
        for (const std::int32_t index : live_) {
            live_[count] = index;
            count += !borders[index].ended();
        }
        live_.resize(count);
        return live_;
    }

    /// The border between two regions, or `none`.
    std::int32_t border_between(std::int32_t a, std::int32_t b) {
        if (regions[b].links.size < regions[a].links.size) std::swap(a, b);
        LinkLists::List& list = regions[a].links;
        std::int32_t* const links = lists_[list];
        for (std::int32_t place = 0; place < list.size; ++place) {
            const std::int32_t neighbour = across(links[place]);
            if (neighbour == 0) links[place--] = links[--list.size];
            if (neighbour != b) continue;
            // The specks between two large regions all ask for one border, so it moves forward.
            std::swap(links[place], links[place / 4]);
            return links[place / 4] >> 1;
        }
        return none;
    }

    [[nodiscard]] bool outdated(const Border& border) const {
        return border.priced_at <
               std::max(changed_at_[border.regions[0]], changed_at_[border.regions[1]]);
    }

    /// Merges the two regions of a border and returns the one that stays. Of two borders with one
    /// neighbour, the cheaper stays and takes in the other. The loops avoid branches on what they
    /// find, which is unpredictable.
    template <class Effort>
    std::int32_t merge_across(std::int32_t index, Effort& effort) {
        const std::array<std::int32_t, 2> pair = std::exchange(borders[index].regions, {});
        const int longer = regions[pair[0]].links.size < regions[pair[1]].links.size;
        const std::int32_t kept = pair[longer], gone = pair[1 - longer];
        effort.unite(regions[kept].data, regions[gone].data, borders[index].data);
        changed_at_[kept] = ++merges_made_;
        mark_shared_neighbours(kept, gone);

        LinkLists::List& list = regions[kept].links;
        const LinkLists::List moving = regions[gone].links;
        lists_.reserve(list, list.size + moving.size);
        std::int32_t *end = lists_[list] + list.size, *const links = lists_[moving];
        std::int32_t shared = 0;
        for (std::int32_t place = 0; place < moving.size; ++place) {
            const std::int32_t link = links[place], neighbour = across(link);
            const bool is_live = neighbour != 0,
                       has_twin = marks_[neighbour].made_at == merges_made_;
            borders[link >> 1].regions[link & 1] = kept * is_live;
            *end = links[shared] = link;
            end += is_live & !has_twin;
            shared += is_live & has_twin;
        }
        for (std::int32_t place = 0; place < shared; ++place) {
            const std::int32_t link = links[place];
            const std::array<std::int32_t, 2> twins{marks_[across(link)].border, link >> 1};
            const int cheaper = borders[twins[1]].cost < borders[twins[0]].cost;
            Border& dearer = borders[twins[1 - cheaper]];
            effort.join(borders[twins[cheaper]].data, dearer.data);
            dearer.regions = {};
            *end = link;
            end += cheaper;
        }
        list.size = static_cast<std::int32_t>(end - lists_[list]);
        lists_.release(moving);
        return kept;
    }

    /// Borders come up in no spatial order, so those of a queue are fetched ahead of their turn,
    /// then their regions, and then those regions' lists.
    void prefetch_ahead(const std::int32_t* queue, std::size_t length) const {
        if (length <= 8) return;
        prefetch(&borders[queue[8]]);
        for (const std::int32_t region : borders[queue[5]].regions) prefetch(&regions[region]);
        for (const std::int32_t region : borders[queue[2]].regions)
            prefetch(lists_[regions[region].links]);
        prefetch(&witnesses[queue[2]]);
    }

private:
    /// Says that a region has this border with the one that a merge keeps.
    struct Mark {
        std::int32_t made_at = 0;
        std::int32_t border = 0;
    };

    /// 0 if the border has ended.
    [[nodiscard]] std::int32_t across(std::int32_t link) const {
        return borders[link >> 1].regions[~link & 1];
    }

    /// One walk marks all the kept region's neighbours, unless there are so many that it is quicker
    /// to search from each neighbour of the other.
    void mark_shared_neighbours(std::int32_t kept, std::int32_t gone) {
        LinkLists::List& list = regions[kept].links;
        const LinkLists::List other = regions[gone].links;
        if (list.size <= 16 * other.size) {
            std::int32_t *const links = lists_[list], size = 0;
            for (std::int32_t place = 0, count = list.size; place < count; ++place) {
                const std::int32_t link = links[size] = links[place], neighbour = across(link);
                marks_[neighbour] = {merges_made_, link >> 1};
                size += neighbour != 0;
            }
            list.size = size;
            return;
        }
        for (std::int32_t place = 0; place < other.size; ++place) {
            const std::int32_t neighbour = across(lists_[other][place]);
            const std::int32_t twin = neighbour == 0 ? none : border_between(neighbour, kept);
            if (twin != none) marks_[neighbour] = {merges_made_, twin};
        }
    }

    LinkLists lists_;
    std::vector<Mark> marks_;
    /// The number of merges made when each region last grew. Kept apart, it stays in the cache.
    std::vector<std::int32_t> changed_at_;
    std::vector<std::int32_t> live_;
    std::int32_t merges_made_ = 0;
};

}  // namespace leffort
