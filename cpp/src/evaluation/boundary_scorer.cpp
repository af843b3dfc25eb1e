#include "evaluation/boundary_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iterator>

#include "evaluation/thinning.hpp"
#include "support/checks.hpp"

namespace leffort {
namespace {

/// The set pixels in raster order, as indices into a canvas with a margin.
std::vector<std::int32_t> set_pixels(MaskView map, int margin) {
    std::vector<std::int32_t> pixels, row(map.width + 1);
    for (int y = 0; y < map.height; ++y) {
        const std::int32_t start = (y + margin) * (map.width + 2 * margin) + margin;
        std::int32_t* end = row.data();
        for (int first = 0; first < map.width; first += 8) {
            const int count = std::min(8, map.width - first);
            std::uint64_t any = 1;
            if (count == 8) std::memcpy(&any, map.row(y) + first, 8);
            for (int x = first; any != 0 && x < first + count; ++x) {
                *end = start + x;
                end += map.row(y)[x] != 0;
            }
        }
        pixels.insert(pixels.end(), row.data(), end);
    }
    return pixels;
}

std::vector<std::uint8_t> blank_canvas(int width, int height, int margin) {
    check_size(std::int64_t{width} + 2 * std::int64_t{margin},
               std::int64_t{height} + 2 * std::int64_t{margin});
    return std::vector<std::uint8_t>(static_cast<std::size_t>(width + 2 * margin) *
                                     (height + 2 * margin));
}

/// Pixels that arrive along a contour in order would each push all earlier ones along. Taking
/// them in strides leaves room between them.
std::vector<std::int32_t> spread_difference(const std::vector<std::int32_t>& from,
                                            const std::vector<std::int32_t>& without) {
    std::vector<std::int32_t> difference, spread;
    std::set_difference(from.begin(), from.end(), without.begin(), without.end(),
                        std::back_inserter(difference));
    for (const std::size_t phase : {0, 4, 2, 6, 1, 5, 3}) {
        for (std::size_t index = phase; index < difference.size(); index += 7) {
            spread.push_back(difference[index]);
        }
    }
    return spread;
}

}  // namespace

BoundaryScorer::BoundaryScorer(const std::vector<MaskView>& annotators, double radius) {
    constexpr double largest_radius = 500;
    if (annotators.empty()) refuse("at least one annotator is needed");
    if (!(radius >= 0 && radius <= largest_radius)) {
        refuse("the matching radius must be 0 to ", largest_radius, " pixels, not ", radius);
    }
    width_ = annotators[0].width;
    height_ = annotators[0].height;
    margin_ = static_cast<int>(radius) + 1;
    canvas_ = blank_canvas(width_, height_, margin_);
    const std::vector<Reach> reaches = reaches_within(radius, width_ + 2 * margin_);
    for (const MaskView& annotator : annotators) {
        check_same_size("each annotator's map", annotator, width_, height_);
        const std::vector<std::int32_t> pixels = set_pixels(annotator, margin_);
        human_pixels_ += static_cast<std::int64_t>(pixels.size());
        matchings_.emplace_back(pixels, reaches, canvas_.size(),
                                static_cast<std::uint32_t>(matchings_.size()));
    }
}

BoundaryCounts BoundaryScorer::score(MaskView map) {
    check_same_size("the boundary map", map, width_, height_);
    std::vector<std::int32_t> pixels = set_pixels(map, margin_);
    thin(pixels, canvas_.data(), width_ + 2 * margin_);
    const std::vector<std::int32_t> added = spread_difference(pixels, pixels_),
                                    removed = spread_difference(pixels_, pixels);
    pixels_ = std::move(pixels);

    BoundaryCounts counts{0, human_pixels_, 0, static_cast<std::int64_t>(pixels_.size())};
    std::vector<std::uint8_t> paired(pixels_.size());
    for (Matching& matching : matchings_) {
        for (const std::int32_t pixel : added) matching.add(pixel);
        for (const std::int32_t pixel : removed) matching.remove(pixel);
        for (std::size_t index = 0; index < pixels_.size(); ++index) {
            const bool matched = matching.is_matched(pixels_[index]);
            counts.pairs += matched;
            paired[index] |= matched;
        }
    }
    counts.paired_pixels = std::count(paired.begin(), paired.end(), 1);
    return counts;
}

std::int64_t BoundaryScorer::total_cost() const {
    std::int64_t total = 0;
    for (const Matching& matching : matchings_) total += matching.total_cost();
    return total;
}

Grid<std::uint8_t> thinned(MaskView map) {
    const int stride = map.width + 2;
    std::vector<std::int32_t> pixels = set_pixels(map, 1);
    thin(pixels, blank_canvas(map.width, map.height, 1).data(), stride);
    Grid<std::uint8_t> result(map.width, map.height);
    std::fill_n(result.data(), result.size(), 0);
    for (const std::int32_t pixel : pixels) result.row(pixel / stride - 1)[pixel % stride - 1] = 1;
    return result;
}

}  // namespace leffort
