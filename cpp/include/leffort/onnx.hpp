#pragma once

#include <filesystem>
#include <memory>

#include "leffort/segment.hpp"

// Needs the CMake target leffort::onnx. Failures of ONNX Runtime derive from std::exception.
namespace leffort::onnx {

/// A loaded network. Keep one for many photos; threads may share it.
class Segmenter {
public:
    /// The small network, which serves the `fast` and `paper` presets and is built into the
    /// library. It runs on `threads` threads, where 0 is every core.
    explicit Segmenter(int threads = 0);
    /// The installed `fast.onnx`, or the file that the command `leffort model best` makes.
    explicit Segmenter(const std::filesystem::path& model, int threads = 0);

    /// As `leffort::segment`. Also throws std::invalid_argument if the preset is not this
    /// network's.
    [[nodiscard]] Hierarchy segment(RgbView image, const Options& options) const;
    /// With the network's own preset and number of threads.
    [[nodiscard]] Hierarchy segment(RgbView image) const;

private:
    struct Network;
    std::shared_ptr<Network> network_;
};

/// From a photo to its hierarchy in one call, which loads the small network each time.
[[nodiscard]] inline Hierarchy segment(RgbView image, const Options& options = {}) {
    return Segmenter(options.threads).segment(image, options);
}

}  // namespace leffort::onnx
