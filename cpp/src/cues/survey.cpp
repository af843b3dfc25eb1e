#include "cues/survey.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/mask_extent.hpp"

namespace leffort {
namespace {

constexpr double patch_count = 4096;
constexpr int spacing = 2;  // Demosaicing and compression make adjacent pixels share their noise.

struct Tally {
    double value;
    double count;
};

/// Each value once, in rising order.
template <class Sample, class Patches>
std::vector<Tally> tally(const Patches& patches) {
    const auto for_each_sample = [&](auto&& visit) {
        for (const auto& patch : patches) {
            for (const auto& channel : patch.channels) {
                std::for_each(channel.begin(), channel.end(), visit);
            }
        }
    };
    std::vector<Tally> tallies;
    if constexpr (std::is_integral_v<Sample>) {
        std::vector<std::int32_t> counts(std::size_t{1} << 8 * sizeof(Sample));
        for_each_sample([&](Sample value) { ++counts[value]; });
        for (int value = 0; value < static_cast<int>(counts.size()); ++value) {
            if (counts[value] > 0) tallies.push_back({1.0 * value, 1.0 * counts[value]});
        }
    } else {
        std::vector<Sample> values;
        for_each_sample([&](Sample value) { values.push_back(value); });
        std::sort(values.begin(), values.end());
        for (const Sample value : values) {
            if (tallies.empty() || tallies.back().value != value) tallies.push_back({value, 0});
            ++tallies.back().count;
        }
    }
    return tallies;
}

/// What is left when a share of the weight is dropped at each end.
template <class Weigh>
Interval trimmed(const std::vector<Tally>& tallies, double share, Weigh weigh) {
    double total = 0;
    for (const Tally& one : tallies) total += weigh(one.count);
    const auto first_kept = [&](auto one) {
        for (double dropped = weigh(one->count); dropped <= share * total;) {
            dropped += weigh((++one)->count);
        }
        return one->value;
    };
    return {first_kept(tallies.begin()), first_kept(tallies.rbegin())};
}

double quantile(std::vector<double>& values, double share) {
    if (values.empty()) return 0;
    const auto place =
        values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

}  // namespace

template <class Sample>
Survey<Sample>::Survey(BasicRgbView<Sample> image, MaskView mask) {
    double area = 1.0 * image.width * image.height;
    if (mask.data != nullptr) {
        const auto [box, inside] = extent_of(mask);
        if (inside == 0) return;
        area = static_cast<double>(inside);
        image = image.crop(box.left, box.top, box.width(), box.height());
        mask = {mask.row(box.top) + box.left, image.width, image.height, mask.row_stride};
    }
    // A sparse or striped mask can fall between the grid's lines.
    for (auto step = static_cast<int>(std::sqrt(area / patch_count)) + 1;
         step > 0 && static_cast<double>(patches_.size()) < std::min(area, patch_count) / 16;
         step /= 2) {
        gather(image, mask, step);
    }
}

template <class Sample>
void Survey<Sample>::gather(BasicRgbView<Sample> image, MaskView mask, int step) {
    const auto inside = [&](int x, int y) {
        return x >= 0 && y >= 0 && x < image.width && y < image.height &&
               (mask.data == nullptr || mask.row(y)[x] != 0);
    };
    patches_.clear();
    patches_.reserve(static_cast<std::size_t>(patch_count));
    std::vector<std::int32_t> row_above(image.width / step + 1, -1);
    for (int y = (image.height - 1) % step / 2; y < image.height; y += step) {
        std::int32_t left = -1;
        auto above = row_above.begin();
        for (int x = (image.width - 1) % step / 2; x < image.width; x += step, ++above) {
            if (!inside(x, y)) {
                left = *above = -1;
                continue;
            }
            Patch& patch = patches_.emplace_back(Patch{{}, left, *above});
            const auto read = [&](auto&& is_inside) {
                for (int place = 0; place < 9; ++place) {
                    const int u = x + (place % 3 - 1) * spacing, v = y + (place / 3 - 1) * spacing;
                    const Sample* pixel = is_inside(u, v) ? image.at(u, v) : image.at(x, y);
                    for (int channel = 0; channel < 3; ++channel) {
                        patch.channels[channel][place] = pixel[channel * image.channel_stride];
                    }
                }
            };
            if (mask.data == nullptr && inside(x - spacing, y - spacing) &&
                inside(x + spacing, y + spacing)) {
                read([](int, int) { return true; });
            } else {
                read(inside);
            }
            left = *above = static_cast<std::int32_t>(patches_.size()) - 1;
        }
    }
}

template <class Sample>
Interval Survey<Sample>::bulk() const {
    constexpr double near = 2.5, far = 4;  // In lengths of the core.
    std::vector<Tally> tallies = tally<Sample>(patches_);
    // By the root of its count, one value cannot make the core, however much of the picture it
    // fills.
    const Interval core = trimmed(tallies, 0.1, [](double count) { return std::sqrt(count); });
    if (core.length() > 0) {
        for (Tally& one : tallies) {
            const double end = std::clamp(one.value, core.low, core.high);
            const double distance = std::abs(one.value - end) / core.length();
            if (distance <= near) continue;
            one.value = end + (one.value - end) * std::max(0.0, (far - distance) / (far - near));
        }
        std::sort(tallies.begin(), tallies.end(),
                  [](const Tally& a, const Tally& b) { return a.value < b.value; });
    }
    return trimmed(tallies, 0.001, [](double count) { return count; });
}

template <class Sample>
Graininess Survey<Sample>::grain(Interval range) const {
    // Immerkaer's filter is blind to slopes and to straight edges along the axes.
    constexpr std::array<double, 9> filter{1, -2, 1, -2, 4, -2, 1, -2, 1};
    constexpr double median_response = 6 * 0.6745;  // To noise of unit deviation.
    std::vector<double> responses, steps, means(patches_.size());
    for (int channel = 0; channel < 3; ++channel) {
        for (std::size_t index = 0; index < patches_.size(); ++index) {
            const Patch& patch = patches_[index];
            const std::array<Sample, 9>& values = patch.channels[channel];
            const auto [least, most] = std::minmax_element(values.begin(), values.end());
            means[index] = NAN;
            if (!range.holds(*least) || !range.holds(*most)) continue;
            means[index] = std::accumulate(values.begin(), values.end(), 0.0) / 9;
            // Flat areas, which are clipped or drawn, say nothing of the rest.
            if (*least != *most) {
                responses.push_back(std::abs(
                    std::inner_product(values.begin(), values.end(), filter.begin(), 0.0)));
            }
            for (const std::int32_t other : {patch.left, patch.above}) {
                const double step = other < 0 ? 0 : std::abs(means[index] - means[other]);
                if (step > 0) steps.push_back(step);
            }
        }
    }
    // Where nearly all is flat, the rest is a drawing's edges.
    responses.resize(std::max(responses.size(), 3 * patches_.size() / 10));
    return {quantile(responses, 0.5) / median_response, quantile(steps, 0.998)};
}

template class Survey<std::uint8_t>;
template class Survey<std::uint16_t>;
template class Survey<float>;
template class Survey<double>;

}  // namespace leffort
