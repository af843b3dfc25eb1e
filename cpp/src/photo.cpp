#include "photo.hpp"

#include <algorithm>

#include "cues/exposure.hpp"
#include "support/checks.hpp"

namespace leffort {

Photo::Photo(RgbView image, const Options& options) : whole_{image.width, image.height} {
    check_size(image.width, image.height);
    if (image.data == nullptr) refuse("the image's data pointer is null");
    if (!(options.working_megapixels >= 0.01)) {
        refuse("working_megapixels must be at least 0.01, not ", options.working_megapixels);
    }
    if (options.opaque.data != nullptr) {
        check_same_size("the opaque pixels", options.opaque, image.width, image.height);
    }
    window_ = {0, 0, image.width, image.height, std::int64_t{image.width} * image.height};
    if (options.mask.data != nullptr) {
        check_same_size("the mask", options.mask, image.width, image.height);
        window_ = window_round(options.mask);
    }
    canvas_ = {image.crop(window_.x, window_.y, window_.width, window_.height),
               window_.of(options.mask), window_.of(options.opaque)};

    const double per_inside = 1.0 * window_.width * window_.height / window_.inside;
    const auto adopt = [&](RgbImage pixels) {
        if (pixels.empty()) return;
        copy_ = std::move(pixels);
        canvas_.photo = rgb_view(copy_);
    };
    if (per_inside > 1) adopt(filled_from_inside(canvas_.photo, canvas_.mask));
    adopt(stretched_if_narrow(canvas_.photo, canvas_.mask));

    // The budget is for the pixels of the mask, as far as time allows.
    const auto size_for = [&](double megapixels) {
        return working_size({window_.width, window_.height},
                            megapixels * std::min(per_inside, 4.0));
    };
    object_size_ = size_for(std::min(options.working_megapixels, default_working_megapixels));
    boundary_size_ = size_for(options.working_megapixels);
}

}  // namespace leffort
