#pragma once

#include "fine/guide.hpp"
#include "leffort/options.hpp"
#include "scale/window.hpp"
#include "scale/working_size.hpp"

namespace leffort {

/// The caller's pixels as they are analysed: checked, cropped to the mask and exposed.
class Photo {
public:
    /// Borrows the image and the options' masks. Throws std::invalid_argument.
    Photo(RgbView image, const Options& options);

    [[nodiscard]] const Window& window() const { return window_; }
    [[nodiscard]] const Canvas& canvas() const { return canvas_; }
    /// The size at which objects are found, which is never above the default.
    [[nodiscard]] Size object_size() const { return object_size_; }
    /// The size at which boundaries are found for the fine levels.
    [[nodiscard]] Size boundary_size() const { return boundary_size_; }

    [[nodiscard]] bool is_shrunk() const {
        return object_size_ != Size{window_.width, window_.height};
    }
    [[nodiscard]] bool is_cropped() const {
        return window_.width != whole_.width || window_.height != whole_.height;
    }
    [[nodiscard]] RunImage uncropped(const RunImage& part) const {
        return framed(part, window_, whole_.width, whole_.height);
    }

private:
    Size whole_;
    Window window_;
    RgbImage copy_;  ///< Empty unless the pixels had to change.
    Canvas canvas_;
    Size object_size_{};
    Size boundary_size_{};
};

}  // namespace leffort
