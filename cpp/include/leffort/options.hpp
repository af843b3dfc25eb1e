#pragma once

#include <cstdint>
#include <functional>

#include "leffort/image.hpp"

namespace leffort {

enum class Preset {
    fast,   ///< Merges basins, with the cost of whichever model is given.
    best,   ///< The same, but refuses any model other than the one from `leffort model best`.
    paper,  ///< Merges single pixels, with the paper's description terms alone.
    draft,  ///< As `fast`, but refuses any model other than the tiny one of that name.
};

/// About the size that the networks learnt at.
inline constexpr double default_working_megapixels = 0.15;

struct Options {
    Preset preset = Preset::fast;
    /// 0 uses every core that this process may run on. The result never depends on it.
    int threads = 0;
    /// The network sees a larger photo at about this size; infinity means native. Objects are found
    /// at no more than the default, so raising it only guides the fine levels better.
    double working_megapixels = default_working_megapixels;
    /// If set, it has the image's size. Pixels outside it belong to no region and have no effect.
    MaskView mask;
    /// If set, it has the image's size and is 0 where the image is transparent. The outline of that
    /// area is a border at every level under 1.
    MaskView opaque;
    /// If set, the calling thread runs it many times a second. Throw from it to abandon the call.
    std::function<void()> poll;
};

/// The number of threads that `Options::threads` stands for. Throws std::invalid_argument if
/// it is negative.
[[nodiscard]] int thread_count(int requested);

}  // namespace leffort
