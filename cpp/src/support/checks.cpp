#include "support/checks.hpp"

namespace leffort {

void check_size(std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1) {
        refuse("the image is empty (", height, "x", width, "); it needs at least one pixel");
    }
    if (width > max_pixels || height > max_pixels || width * height > max_pixels) {
        refuse("the image has ", height, "x", width, " pixels, over the limit of ",
               max_pixels / 1'000'000, " megapixels; crop or shrink it");
    }
}

}  // namespace leffort
