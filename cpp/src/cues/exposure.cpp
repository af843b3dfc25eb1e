#include "cues/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "cues/survey.hpp"
#include "support/checks.hpp"

namespace leffort {
namespace {

// Lengths of the bulk, in levels of the 8-bit result.
constexpr double top = 255;
constexpr double ample = 112;      // This much or more stays as it is.
constexpr double scant = 64;       // This much or less is stretched in full,
constexpr double stretched = 230;  // to this.

/// What the numbers mean: black to white, and the least difference that is more than rounding.
struct Scale {
    Interval range;
    double step;
};

template <class Sample>
Scale scale_of(Interval bulk) {
    if constexpr (std::is_integral_v<Sample>) {
        return {{0, std::numeric_limits<Sample>::max()}, 1};
    } else {
        const double size = std::max({-bulk.low, bulk.high, 1e-30});
        const double step =
            8 * size * std::max<double>(std::numeric_limits<Sample>::epsilon(), 1e-12);
        for (const double white : {1.0, top}) {
            // Resampling overshoots a little.
            if (bulk.low >= -0.1 * white && bulk.high <= 1.1 * white) {
                return {{std::min(bulk.low, 0.0), std::max(bulk.high, white)}, step};
            }
        }
        return {{bulk.low - 1000 * size, bulk.high + 1000 * size}, step};
    }
}

/// Straight through the bulk. Beyond it the curve bends, to reach black and white without clipping.
class ToneCurve {
public:
    template <class Sample>
    explicit ToneCurve(const Survey<Sample>& survey)
        : bulk_(survey.empty() ? Interval{0, 1} : survey.bulk()) {
        const Scale scale = scale_of<Sample>(bulk_);
        range_ = scale.range;
        gain_ = top / range_.length();
        const double length = std::max(bulk_.length(), scale.step), levels = gain_ * length;
        if (levels < ample && !survey.empty()) {
            const double narrowness = std::min((ample - levels) / (ample - scant), 1.0);
            const double wanted = ample + narrowness * (stretched - ample);
            const Graininess grain = survey.grain({bulk_.low - length, bulk_.high + length});
            // Solid shapes of ones on zeros are white on black, not a rounding error.
            const bool bilevel =
                bulk_.low == 0 && bulk_.high == 1 && grain.edge > 0.5 + grain.noise;
            const double gain =
                bilevel ? wanted : std::min(wanted / length, safe_gain(grain, scale.step, length));
            stretches_ = gain > gain_;
            gain_ = std::max(gain_, gain);
        }
        const double spare = range_.length() - bulk_.length();
        start_ = spare > 0 ? (top - gain_ * bulk_.length()) * (bulk_.low - range_.low) / spare : 0;
    }

    [[nodiscard]] bool stretches() const { return stretches_; }

    std::uint8_t operator()(double value) const {
        double level = start_ + gain_ * (value - bulk_.low);
        if (stretches_ && value > bulk_.high) {
            const double end = start_ + gain_ * bulk_.length();
            level = end + bent(value - bulk_.high, range_.high - bulk_.high, top - end);
        } else if (stretches_ && value < bulk_.low) {
            level = start_ - bent(bulk_.low - value, bulk_.low - range_.low, start_);
        }
        return level > 0 ? static_cast<std::uint8_t>(std::lrint(std::min(level, top))) : 0;
    }

private:
    /// Noise and rounding may grow to one level, and further only as edges stand clear of them.
    static double safe_gain(Graininess grain, double step, double length) {
        constexpr double of_pure_noise = 3.2;
        const double clarity =
            std::max(grain.edge / std::max(step, grain.noise / 2) - of_pure_noise, 0.0);
        return std::max(4 * clarity * clarity / length, 1 / std::max(step, grain.noise));
    }

    /// Starts at the curve's slope, and gains `room` levels over `reach`.
    [[nodiscard]] double bent(double distance, double reach, double room) const {
        if (distance >= reach || room <= 0) return room;
        return room * gain_ * distance / (room + (gain_ - room / reach) * distance);
    }

    Interval bulk_;
    Interval range_{};
    double gain_;
    double start_;  // The level of the bulk's low end.
    bool stretches_ = false;
};

/// Empty as soon as `convert(sample, target)` fails inside the mask. The outside is left at 0.
template <class Target, class Sample, class Convert>
Grid<Target> converted(BasicRgbView<Sample> image, MaskView mask, Convert convert) {
    Grid<Target> result(image.width, image.height, 3);
    for (int y = 0; y < image.height; ++y) {
        const std::uint8_t* inside = mask.data == nullptr ? nullptr : mask.row(y);
        const Sample* pixel = image.at(0, y);
        Target* target = result.row(y);
        bool sound = true;
        for (int x = 0; x < image.width; ++x, pixel += image.pixel_stride, target += 3) {
            if (inside != nullptr && inside[x] == 0) {
                std::fill_n(target, 3, 0);
            } else if (image.channel_stride == 0) {
                sound &= convert(*pixel, *target);
                target[1] = target[2] = *target;
            } else {
                for (int channel = 0; channel < 3; ++channel) {
                    sound &= convert(pixel[channel * image.channel_stride], target[channel]);
                }
            }
        }
        if (!sound) return {};
    }
    return result;
}

template <class Sample>
RgbImage developed(BasicRgbView<Sample> image, MaskView mask, const ToneCurve& curve) {
    std::vector<std::uint8_t> table;
    if constexpr (std::is_integral_v<Sample>) {
        for (int value = 0; value <= std::numeric_limits<Sample>::max(); ++value) {
            table.push_back(curve(value));
        }
    }
    return converted<std::uint8_t>(image, mask, [&](Sample value, std::uint8_t& level) {
        if constexpr (std::is_integral_v<Sample>) {
            level = table[value];
        } else {
            level = curve(value);
        }
        return true;
    });
}

/// The samples times `factor`, if each is then a value of the target type; otherwise empty.
template <class Target, class Sample>
Grid<Target> restored(BasicRgbView<Sample> image, MaskView mask, double factor) {
    return converted<Target>(image, mask, [factor](Sample value, Target& whole) {
        constexpr double most = std::numeric_limits<Target>::max(), float_error = 3e-7;
        const double scaled = value * factor, rounded_up = scaled + 0.5;
        whole = static_cast<Target>(rounded_up > 0 ? std::min(rounded_up, most) : 0);
        return std::abs(scaled - whole) <= float_error * whole;
    });
}

template <class Sample>
void check_sizes(BasicRgbView<Sample> image, MaskView mask) {
    check_size(image.width, image.height);
    if (image.data == nullptr) refuse("the image's data pointer is null");
    if (mask.data != nullptr) check_same_size("the mask", mask, image.width, image.height);
}

template <class Real>
RgbImage reduce_reals(BasicRgbView<Real> image, MaskView mask) {
    check_sizes(image, mask);
    for (const double factor : {top, 1.0}) {
        if (RgbImage bytes = restored<std::uint8_t>(image, mask, factor); !bytes.empty()) {
            return bytes;
        }
    }
    for (const double factor : {65535.0, 1.0}) {
        if (const auto words = restored<std::uint16_t>(image, mask, factor); !words.empty()) {
            return reduce_depth(
                Rgb16View::rgb(words.data(), words.width(), words.height(), words.row_stride()),
                mask);
        }
    }
    const auto is_finite = [](Real value, std::uint8_t& unused) {
        unused = 0;
        return std::abs(value) <= std::min<double>(std::numeric_limits<Real>::max(), 1e300);
    };
    if (converted<std::uint8_t>(image, mask, is_finite).empty()) {
        refuse("the image holds NaN or infinity; leave them out with a mask");
    }
    return developed(image, mask, ToneCurve(Survey(image, mask)));
}

}  // namespace

RgbImage stretched_if_narrow(RgbView image, MaskView mask) {
    check_sizes(image, mask);
    const ToneCurve curve{Survey(image, mask)};
    return curve.stretches() ? developed(image, {}, curve) : RgbImage();
}

RgbImage reduce_depth(Rgb16View image, MaskView mask) {
    check_sizes(image, mask);
    for (const double factor : {1.0 / 257, 1.0}) {
        if (RgbImage bytes = restored<std::uint8_t>(image, mask, factor); !bytes.empty()) {
            return bytes;
        }
    }
    return developed(image, mask, ToneCurve(Survey(image, mask)));
}

RgbImage reduce_depth(BasicRgbView<float> image, MaskView mask) {
    return reduce_reals(image, mask);
}

RgbImage reduce_depth(BasicRgbView<double> image, MaskView mask) {
    return reduce_reals(image, mask);
}

}  // namespace leffort
