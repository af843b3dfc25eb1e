#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace leffort {

/// Larger images are refused.
inline constexpr std::int64_t max_pixels = 250'000'000;

/// Borrowed RGB pixels. Strides count samples, not bytes, and may be zero or negative.
template <class Sample>
struct BasicRgbView {
    const Sample* data = nullptr;  ///< The red sample of the top-left pixel.
    int width = 0;
    int height = 0;
    std::ptrdiff_t row_stride = 0;
    std::ptrdiff_t pixel_stride = 3;
    std::ptrdiff_t channel_stride = 1;

    [[nodiscard]] static BasicRgbView rgb(const Sample* data, int width, int height,
                                          std::ptrdiff_t row_stride) {
        return {data, width, height, row_stride, 3, 1};
    }
    /// For OpenCV's channel order.
    [[nodiscard]] static BasicRgbView bgr(const Sample* data, int width, int height,
                                          std::ptrdiff_t row_stride) {
        return {data + 2, width, height, row_stride, 3, -1};
    }
    [[nodiscard]] const Sample* at(int x, int y) const {
        return data + y * row_stride + x * pixel_stride;
    }
    [[nodiscard]] BasicRgbView crop(int x, int y, int crop_width, int crop_height) const {
        return {at(x, y), crop_width, crop_height, row_stride, pixel_stride, channel_stride};
    }
};
using RgbView = BasicRgbView<std::uint8_t>;
using Rgb16View = BasicRgbView<std::uint16_t>;

/// Borrowed values, one for each pixel. The stride counts values.
template <class Value>
struct GridView {
    const Value* data = nullptr;
    int width = 0;
    int height = 0;
    std::ptrdiff_t row_stride = 0;

    [[nodiscard]] const Value* row(int y) const { return data + y * row_stride; }
};
using MaskView = GridView<std::uint8_t>;   ///< Zero is outside.
using LabelView = GridView<std::int32_t>;  ///< Zero belongs to no region.

namespace detail {
void prefer_huge_pages(void* memory, std::size_t bytes) noexcept;
}

/// Owned values in row-major order, `channels` for each pixel, with no padding. Move-only.
template <class Value>
class Grid {
public:
    Grid() = default;
    /// The values start uninitialised.
    Grid(int width, int height, int channels = 1)
        : width_(width), height_(height), channels_(channels), values_(new Value[size()]) {
        detail::prefer_huge_pages(data(), size() * sizeof(Value));
    }

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] int channels() const { return channels_; }
    [[nodiscard]] std::ptrdiff_t row_stride() const { return std::ptrdiff_t{width_} * channels_; }
    [[nodiscard]] std::size_t size() const {
        return static_cast<std::size_t>(row_stride() * height_);
    }
    [[nodiscard]] bool empty() const { return !values_ || size() == 0; }
    [[nodiscard]] Value* data() { return values_.get(); }
    [[nodiscard]] const Value* data() const { return values_.get(); }
    [[nodiscard]] Value* row(int y) { return data() + y * row_stride(); }
    [[nodiscard]] const Value* row(int y) const { return data() + y * row_stride(); }
    [[nodiscard]] GridView<Value> view() const { return {data(), width_, height_, row_stride()}; }

private:
    int width_ = 0;
    int height_ = 0;
    int channels_ = 1;
    std::unique_ptr<Value[]> values_;
};

/// Regions numbered from 1 in the raster order of their first pixels; 0 is outside the mask.
using Labels = Grid<std::int32_t>;
/// Three channels: red, green, blue.
using RgbImage = Grid<std::uint8_t>;

[[nodiscard]] inline RgbView rgb_view(const RgbImage& image) {
    return RgbView::rgb(image.data(), image.width(), image.height(), image.row_stride());
}

/// A label image stored as its horizontal runs, in raster order. No run crosses a row's end.
struct RunImage {
    struct Run {
        std::uint32_t end;   ///< The raster index just past the run's last pixel.
        std::int32_t label;  ///< From 1 to `label_count`, or 0 for no region.
    };
    int width = 0;
    int height = 0;
    int label_count = 0;
    std::vector<Run> runs;
};

/// A pixel, or the pixel corner at its top left.
struct Point {
    int x = 0;
    int y = 0;

    friend bool operator==(Point a, Point b) { return a.x == b.x && a.y == b.y; }
    friend bool operator!=(Point a, Point b) { return !(a == b); }
};

/// The pixels from (left, top) up to, but not including, (right, bottom).
struct Box {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    [[nodiscard]] int width() const { return right > left ? right - left : 0; }
    [[nodiscard]] int height() const { return bottom > top ? bottom - top : 0; }
    [[nodiscard]] std::int64_t area() const { return std::int64_t{width()} * height(); }
};

/// The smallest box that holds both.
[[nodiscard]] inline Box joined(Box a, Box b) {
    return {(std::min)(a.left, b.left), (std::min)(a.top, b.top), (std::max)(a.right, b.right),
            (std::max)(a.bottom, b.bottom)};
}

/// Its area is 0 if they do not overlap.
[[nodiscard]] inline Box common(Box a, Box b) {
    return {(std::max)(a.left, b.left), (std::max)(a.top, b.top), (std::min)(a.right, b.right),
            (std::min)(a.bottom, b.bottom)};
}

/// Throws std::invalid_argument unless the size is from 1x1 to `max_pixels`.
void check_size(std::int64_t width, std::int64_t height);

/// Brings samples of any range to 8 bits, by the rule that `segment` applies to 8-bit ones: the
/// range where the data lies is stretched as far as its noise allows. An 8-bit picture that is only
/// stored in a wider type comes back as it was. Pixels outside the mask, if it has data, have no
/// effect and come back black; NaN or infinity inside it throws std::invalid_argument.
[[nodiscard]] RgbImage reduce_depth(Rgb16View image, MaskView mask = {});
[[nodiscard]] RgbImage reduce_depth(BasicRgbView<float> image, MaskView mask = {});
[[nodiscard]] RgbImage reduce_depth(BasicRgbView<double> image, MaskView mask = {});

}  // namespace leffort
