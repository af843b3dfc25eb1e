#pragma once

#include <functional>
#include <vector>

#include "leffort/image.hpp"

// Separable filters that resize and blur. Stored difficulty models were fitted on features made
// with OpenCV's filters of the same names, so these keep their kernels and their borders.
namespace leffort {

/// Along one axis: output i is the sum of weights[i * length + k] * input[sources[i * length + k]].
struct Taps {
    int inputs;
    int outputs;
    int length;
    std::vector<int> sources;
    std::vector<float> weights;
};

/// Reflects an index about the first and last samples until it lies among them.
[[nodiscard]] int mirrored(int index, int size);

[[nodiscard]] Taps linear_taps(int inputs, int outputs);
[[nodiscard]] Taps cubic_taps(int inputs, int outputs);
[[nodiscard]] Taps gaussian_taps(int size, double deviation);
/// A step down a binomial pyramid, to half the size rounded up.
[[nodiscard]] Taps pyramid_down_taps(int inputs);
/// The step back up.
[[nodiscard]] Taps pyramid_up_taps(int outputs);

/// Fills a row, given its number.
using RowSource = std::function<void(int y, float* row)>;
/// Takes a row, which lasts only for the call.
using RowSink = std::function<void(int y, const float* row)>;

/// Filters rows of 1, 3 or 16 channels. Only the few rows under the kernel are held at a time.
void filter_rows(int channels, const RowSource& source, const Taps& across, const Taps& down,
                 const RowSink& sink);

[[nodiscard]] Grid<float> filtered(GridView<float> grid, const Taps& across, const Taps& down);
/// Rounds and clips.
[[nodiscard]] RgbImage filtered(RgbView image, const Taps& across, const Taps& down);

}  // namespace leffort
