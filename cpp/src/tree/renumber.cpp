#include <algorithm>

#include "leffort/regions.hpp"
#include "support/checks.hpp"

namespace leffort {
namespace {

constexpr int block = 16;

/// Appends the values that differ from those to their left and above, as each id's first does.
template <class Id>
void collect(const Id* row, const Id* above, int width, std::vector<std::int64_t>& found) {
    const auto is_new = [&](int x) { return (row[x] != row[x - 1]) & (row[x] != above[x]); };
    found.push_back(row[0]);
    for (int left = 1; left < width; left += block) {
        int count = 1;
        if (left + block <= width) {
            count = 0;
#pragma GCC unroll 1  // Unrolled, it would not be vectorised.
            for (int x = left; x < left + block; ++x) count += is_new(x);
        }
        for (int x = left; count > 0 && x < std::min(left + block, width); ++x) {
            if (is_new(x)) found.push_back(row[x]);
        }
    }
}

/// Looks ids up in a table if they lie close together, and otherwise by bisection.
class IdIndex {
public:
    IdIndex(std::vector<std::int64_t> found, std::size_t pixels) : ids_(std::move(found)) {
        const auto [low, high] = std::minmax_element(ids_.begin(), ids_.end());
        lowest_ = *low;
        if (offset(*high) > pixels) {
            std::sort(ids_.begin(), ids_.end());
            ids_.erase(std::unique(ids_.begin(), ids_.end()), ids_.end());
            return;
        }
        places_.assign(offset(*high) + 1, -1);
        for (const std::int64_t id : ids_) places_[offset(id)] = 0;
        ids_.clear();
        for (std::size_t index = 0; index < places_.size(); ++index) {
            if (places_[index] < 0) continue;
            places_[index] = static_cast<std::int32_t>(ids_.size());
            ids_.push_back(lowest_ + static_cast<std::int64_t>(index));
        }
    }

    /// In ascending order.
    [[nodiscard]] const std::vector<std::int64_t>& ids() const { return ids_; }
    [[nodiscard]] std::ptrdiff_t place(std::int64_t id) const {
        if (!places_.empty()) return places_[offset(id)];
        return std::lower_bound(ids_.begin(), ids_.end(), id) - ids_.begin();
    }

private:
    [[nodiscard]] std::uint64_t offset(std::int64_t id) const {
        return static_cast<std::uint64_t>(id) - static_cast<std::uint64_t>(lowest_);
    }

    std::vector<std::int64_t> ids_;
    std::vector<std::int32_t> places_;
    std::int64_t lowest_;
};

template <class Id>
Renumbered renumber(GridView<Id> grid, std::optional<std::int64_t> background) {
    check_size(grid.width, grid.height);
    if (grid.data == nullptr) refuse("the labels' data pointer is null");
    std::vector<std::int64_t> found(grid.row(0), grid.row(0) + grid.width);
    for (int y = 1; y < grid.height; ++y) collect(grid.row(y), grid.row(y - 1), grid.width, found);
    const IdIndex index(std::move(found), static_cast<std::size_t>(grid.width) * grid.height);

    Renumbered result;
    std::vector<std::int32_t> numbers;
    bool unchanged = sizeof(Id) == sizeof(std::int32_t);
    for (const std::int64_t id : index.ids()) {
        if (id != background) result.ids.push_back(id);
        numbers.push_back(id == background ? 0 : static_cast<std::int32_t>(result.ids.size()));
        unchanged = unchanged && numbers.back() == id;
    }
    result.has_background = result.ids.size() < numbers.size();
    if (unchanged) return result;

    result.labels = Labels(grid.width, grid.height);
    for (int y = 0; y < grid.height; ++y) {
        const Id* row = grid.row(y);
        std::int32_t* target = result.labels.row(y);
        for (int x = 0; x < grid.width;) {
            const Id id = row[x];
            const std::int32_t number = numbers[index.place(id)];
            for (; x < grid.width && row[x] == id; ++x) target[x] = number;
        }
    }
    return result;
}

}  // namespace

Renumbered renumbered(GridView<std::int32_t> ids, std::optional<std::int64_t> background) {
    return renumber(ids, background);
}

Renumbered renumbered(GridView<std::int64_t> ids, std::optional<std::int64_t> background) {
    return renumber(ids, background);
}

}  // namespace leffort
