#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "leffort/image.hpp"

namespace leffort {

struct Interval {
    double low;
    double high;

    [[nodiscard]] double length() const { return high - low; }
    [[nodiscard]] bool holds(double value) const { return value >= low && value <= high; }
};

/// How much of a picture's variation is structure, and how much is noise.
struct Graininess {
    double noise = 0;  ///< The standard deviation of one sample.
    double edge = 0;   ///< The step across the strongest edges.
};

/// A few thousand small patches on a grid over the pixels inside a mask. The grid starts at the
/// mask's own corner, so cropping to the mask changes nothing.
template <class Sample>
class Survey {
public:
    /// A mask with no data stands for every pixel.
    Survey(BasicRgbView<Sample> image, MaskView mask);

    [[nodiscard]] bool empty() const { return patches_.empty(); }
    /// Where the data lies, without its last thousandth at each end and without values that stand
    /// far from the rest, such as a scale bar or a fill. It moves continuously with the values.
    [[nodiscard]] Interval bulk() const;
    /// Of the patches that lie within `range`.
    [[nodiscard]] Graininess grain(Interval range) const;

private:
    struct Patch {
        std::array<std::array<Sample, 9>, 3> channels;
        std::int32_t left;  ///< The neighbouring patch, or -1.
        std::int32_t above;
    };

    void gather(BasicRgbView<Sample> image, MaskView mask, int step);

    std::vector<Patch> patches_;
};

}  // namespace leffort
