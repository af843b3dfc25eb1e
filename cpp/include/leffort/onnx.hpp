#pragma once

#include <filesystem>
#include <memory>

#include "leffort/superpixels.hpp"

// Needs the CMake target leffort::onnx. Failures of ONNX Runtime derive from std::exception.
namespace leffort::onnx {

/// A loaded model file. Keep one for many photos; threads may share it.
/// The runtime's telemetry is off, unless the environment already sets ORT_DISABLE_TELEMETRY.
class Segmenter {
public:
    /// The small network, which serves the `fast` and `paper` presets and is built into the
    /// library. It runs on `threads` threads, where 0 is every core.
    explicit Segmenter(int threads = 0);
    /// The built-in network of any preset but `best`, which then is its own preset.
    explicit Segmenter(Preset preset, int threads = 0);
    /// Any model file: an installed one, the one that `leffort model best` makes, or your own.
    /// Throws std::invalid_argument if its metadata is missing or unsound.
    explicit Segmenter(const std::filesystem::path& model, int threads = 0);

    /// As `leffort::segment`.
    [[nodiscard]] Hierarchy segment(RgbView image, const Options& options) const;
    /// With the network's own preset and number of threads.
    [[nodiscard]] Hierarchy segment(RgbView image) const;

    /// As `leffort::superpixels`.
    [[nodiscard]] Labels superpixels(RgbView image, int count,
                                     const SuperpixelOptions& options) const;
    /// With the network's own preset and number of threads.
    [[nodiscard]] Labels superpixels(RgbView image, int count) const;

private:
    struct Network;
    std::shared_ptr<Network> network_;
};

/// From a photo to its hierarchy in one call, which loads the preset's network each time.
[[nodiscard]] inline Hierarchy segment(RgbView image, const Options& options = {}) {
    return Segmenter(options.preset, options.threads).segment(image, options);
}

}  // namespace leffort::onnx
