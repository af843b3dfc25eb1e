#include "selection/meetings.hpp"

#include <algorithm>

#include "selection/sampler.hpp"

namespace leffort {
namespace {

/// A straight stretch of border.
struct Stretch {
    std::int32_t first;
    std::int32_t second;
    std::uint32_t twice_x;  ///< Of its middle.
    std::uint32_t length;
};

/// Between the runs of a row that stands for `height` rows. Returns the end of what it wrote.
Stretch* find_beside(const Pieces& pieces, int y, std::uint32_t height, Stretch* stretch) {
    const std::uint32_t start = y * pieces.image.width;
    for (const Run *run = pieces.row(y), *last = pieces.row(y + 1) - 1; run != last; ++run)
        *stretch++ = {run->label, run[1].label, 2 * (run->end - start), height};
    return stretch;
}

/// Between a row and one above it. Free of branches, as which run ends first is unpredictable.
Stretch* find_above(const Pieces& pieces, int y, int rise, Stretch* stretch) {
    const std::uint32_t width = pieces.image.width, start = y * width, shift = rise * width;
    const Run *above = pieces.row(y - rise), *own = pieces.row(y);
    for (std::uint32_t x = 0; x < width;) {
        const Run a = *above, b = *own;
        const std::uint32_t end = std::min(a.end + shift, b.end) - start;
        *stretch = {a.label, b.label, x + end, end - x};
        stretch += a.label != b.label;
        above += a.end + shift <= b.end;
        own += b.end <= a.end + shift;
        x = end;
    }
    return stretch;
}

/// Adds up stretches by their pair of labels.
class Tally {
public:
    Tally(const Pieces& pieces, const Appearance* appearance)
        : side_(pieces.count + 1),
          columns_(2 * pieces.image.width),
          places_(side_ * side_),
          meetings_(1) {
        meetings_.reserve(4 * side_);
        if (appearance == nullptr) return;
        static_assert(Appearance::layers[Appearance::boundary].stride ==
                      Appearance::layers[Appearance::support].stride);
        const Sampler sampler(*appearance, Appearance::boundary);
        for (int twice_x = 0, end = 2 * pieces.image.width; twice_x < end; ++twice_x)
            columns_[twice_x] = sampler.column_at(static_cast<float>(twice_x) / 2);
        boundary_.emplace(sampler);
        const bool has_support = Sampler::exists(appearance, Appearance::support);
        support_ = &appearance->maps[has_support ? Appearance::support : Appearance::boundary];
    }

    /// Those whose middles are at this height.
    void add(const Stretch* stretch, const Stretch* end, float y) {
        static constexpr std::uint8_t nothing = 0;
        const int row = boundary_ ? boundary_->row_at(y) : 0;
        const std::uint8_t *strengths = boundary_ ? boundary_->map().row(row) : &nothing,
                           *supports = boundary_ ? support_->row(row) : &nothing;
        for (; stretch != end; ++stretch) {
            const auto [first, second, twice_x, length] = *stretch;
            const int column = columns_[twice_x];
            const std::int64_t strength = strengths[column], support = supports[column];
            if (places_[first * side_ + second] == 0) introduce(first, second);
            Meeting& meeting = meetings_[places_[first * side_ + second]];
            meeting.length += length;
            meeting.strength_sum += length * strength;
            meeting.support_sum += length * support;
        }
    }

    [[nodiscard]] std::vector<Meeting> sorted() const {
        std::vector<Meeting> result;
        result.reserve(meetings_.size());
        for (int low = 0; low < side_; ++low) {
            for (int high = low + 1; high < side_; ++high) {
                if (const int place = places_[low * side_ + high])
                    result.push_back(meetings_[place]);
            }
        }
        return result;
    }

private:
    void introduce(int a, int b) {
        places_[a * side_ + b] = places_[b * side_ + a] =
            static_cast<std::uint16_t>(meetings_.size());
        meetings_.push_back({std::min(a, b), std::max(a, b)});
    }

    int side_;
    std::optional<Sampler> boundary_;
    const Grid<std::uint8_t>* support_ = nullptr;
    std::vector<int> columns_;           ///< The maps' column for each half pixel.
    std::vector<std::uint16_t> places_;  ///< Of each pair's meeting, or 0 if they have not met.
    std::vector<Meeting> meetings_;
};

/// The maps are coarser than the pixels, so every other row is enough, except across low pieces.
std::vector<std::uint8_t> rows_to_skip(const Nodes& nodes, const Pieces& pieces) {
    constexpr int low = 12;
    std::vector<std::uint8_t> skip(pieces.image.height);
    for (int y = 1; y + 1 < pieces.image.height; y += 2) skip[y] = 1;
    for (int piece = 0; piece < pieces.count; ++piece) {
        const Box box = nodes.all[pieces.groups[piece].node].box;
        if (box.height() < low) std::fill_n(&skip[box.top], box.height(), 0);
    }
    return skip;
}

}  // namespace

std::vector<Meeting> meetings(const Hierarchy& hierarchy, const Pieces& pieces) {
    Tally tally(pieces, hierarchy.appearance());
    const std::vector<std::uint8_t> skip = rows_to_skip(hierarchy.nodes(), pieces);
    std::vector<Stretch> stretches(pieces.image.width);
    Stretch* const first = stretches.data();
    for (int y = 0; y < pieces.image.height; ++y) {
        if (skip[y] != 0) continue;
        const int rise = y > 0 ? 1 + skip[y - 1] : 1;
        const auto top = static_cast<float>(y);
        if (y > 0)
            tally.add(first, find_above(pieces, y, rise, first),
                      top - static_cast<float>(rise - 1) / 2);
        tally.add(first, find_beside(pieces, y, rise, first), top + 0.5F);
    }
    return tally.sorted();
}

}  // namespace leffort
