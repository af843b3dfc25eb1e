#pragma once

#include <cstdint>
#include <functional>

#include "leffort/image.hpp"

namespace leffort {

enum class Preset {
    fast,   ///< Merges watershed basins, with the cost of whichever model is given.
    best,   ///< The same, but refuses any model other than the one from `leffort model best`.
    paper,  ///< Merges single pixels, with the paper's description terms alone.
};

/// The `paper` preset refuses a larger working size.
inline constexpr std::int64_t max_paper_pixels = 4'000'000;

struct Options {
    Preset preset = Preset::fast;
    /// 0 uses every core that this process may run on. The result never depends on it.
    int threads = 0;
    /// A larger photo is analysed at about this size and its borders are then fitted to the full
    /// resolution. The default is the size that the networks learnt at; infinity means native.
    double working_megapixels = 0.154401;
    /// If set, it has the image's size, and pixels outside it belong to no region.
    MaskView mask;
    /// If set, the calling thread runs it many times a second. Throw from it to abandon the call.
    std::function<void()> poll;
};

/// The number of threads that `Options::threads` stands for. Throws std::invalid_argument if
/// it is negative.
[[nodiscard]] int thread_count(int requested);

}  // namespace leffort
