#include "cues/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

namespace leffort {
namespace {

// Brightness is on the 16-bit scale, where an 8-bit value counts 257 times.
constexpr int white = 65535;
constexpr int dark_below = 96 * 257;
constexpr double brightened_peak = 230;
constexpr int highlight_share = 1000;  // One sample in this many may exceed the peak.

template <class Sample>
constexpr int unit = white / std::numeric_limits<Sample>::max();

/// The peak brightness of a dark image. Pure black is left out, so that a few shapes on an empty
/// background are judged by their own brightness.
template <class Sample>
std::optional<int> dark_peak(BasicRgbView<Sample> image) {
    const int step_x = image.width / 128 + 1;
    const int step_y = image.height / 128 + 1;
    constexpr int most_highlights = 128 * 128 / highlight_share;
    std::vector<int> lit;
    int bright = 0;
    for (int y = 0; y < image.height; y += step_y) {
        for (int x = 0; x < image.width; x += step_x) {
            const Sample* pixel = image.at(x, y);
            const int value = unit<Sample> * std::max({pixel[0], pixel[image.channel_stride],
                                                       pixel[2 * image.channel_stride]});
            if (value >= dark_below && ++bright > most_highlights) return std::nullopt;
            if (value > 0) lit.push_back(value);
        }
    }
    if (lit.empty()) return std::nullopt;
    const auto peak = lit.end() - 1 - static_cast<std::ptrdiff_t>(lit.size() / highlight_share);
    std::nth_element(lit.begin(), peak, lit.end());
    return *peak < dark_below ? std::optional(*peak) : std::nullopt;
}

/// Linear up to the peak; highlights share the range that is left instead of clipping.
double tone(int value, std::optional<int> peak) {
    if (!peak) return value / 257.0;
    if (value <= *peak) return brightened_peak * value / *peak;
    return brightened_peak + (255 - brightened_peak) * (value - *peak) / (white - *peak);
}

template <class Sample>
RgbImage develop(BasicRgbView<Sample> image, std::optional<int> peak) {
    std::vector<std::uint8_t> curve(white / unit<Sample> + 1);
    for (int value = 0; value < static_cast<int>(curve.size()); ++value) {
        curve[value] = static_cast<std::uint8_t>(std::lround(tone(value * unit<Sample>, peak)));
    }
    RgbImage result(image.width, image.height, 3);
    std::uint8_t* target = result.data();
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            for (int channel = 0; channel < 3; ++channel) {
                *target++ = curve[image.at(x, y)[channel * image.channel_stride]];
            }
        }
    }
    return result;
}

}  // namespace

RgbImage brightened_if_dark(RgbView image) {
    const std::optional<int> peak = dark_peak(image);
    return peak ? develop(image, peak) : RgbImage();
}

RgbImage reduce_depth(Rgb16View image) {
    check_size(image.width, image.height);
    return develop(image, dark_peak(image));
}

}  // namespace leffort
