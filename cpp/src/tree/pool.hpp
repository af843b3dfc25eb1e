#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "support/runs.hpp"

// Sums and votes over the regions of a cut, in one pass over the values.
namespace leffort {

/// Values for each pixel of the runs' image, with no gaps.
template <class Value>
struct PixelValues {
    const Value* data;
    int channels;
    bool planar;  ///< Each channel is a whole plane; otherwise a pixel's channels lie together.
};

namespace pooling {

template <class Value>
void add_pixels(const Value* values, std::size_t pixels, int channels, double* __restrict sums) {
    for (std::size_t pixel = 0; pixel < pixels; ++pixel, values += channels) {
        for (int c = 0; c < channels; ++c) sums[c] += static_cast<double>(values[c]);
    }
}

/// With few channels each addition would wait for the one before, so several pixels go abreast.
template <int Channels, class Value>
void add_few(const Value* values, std::size_t pixels, int, double* __restrict sums) {
    constexpr int abreast = 12 / Channels;
    double lanes[Channels * abreast] = {};
    add_pixels(values, pixels / abreast, Channels * abreast, lanes);
    add_pixels(values + pixels / abreast * abreast * Channels, pixels % abreast, Channels, lanes);
    add_pixels(lanes, abreast, Channels, sums);
}

/// Adds each run of `Count` neighbouring planes to its region's sums.
template <int Count, class Value>
void add_planes(const RunImage& image, const Value* planes, std::size_t channels, double* sums) {
    const std::size_t pixels = image.runs.back().end;
    std::size_t pixel = 0;
    for (const Run& run : image.runs) {
        double lanes[Count] = {};
        for (; pixel < run.end; ++pixel) {
            for (int c = 0; c < Count; ++c)
                lanes[c] += static_cast<double>(planes[c * pixels + pixel]);
        }
        if (run.label != 0) add_pixels(lanes, 1, Count, sums + (run.label - 1) * channels);
    }
}

template <class Value>
void add_planar(const RunImage& image, const Value* planes, std::size_t channels, double* sums) {
    for (std::size_t done = 0; done < channels;) {
        const std::size_t left = channels - done, count = left >= 8 ? 8 : left >= 3 ? 3 : 1;
        const auto add = count == 8   ? add_planes<8, Value>
                         : count == 3 ? add_planes<3, Value>
                                      : add_planes<1, Value>;
        add(image, planes + done * image.runs.back().end, channels, sums + done);
        done += count;
    }
}

template <class Value>
void add_interleaved(const RunImage& image, const Value* values, std::size_t channels,
                     double* sums) {
    const auto add = channels == 1   ? add_few<1, Value>
                     : channels == 3 ? add_few<3, Value>
                     : channels == 4 ? add_few<4, Value>
                                     : add_pixels<Value>;
    std::size_t start = 0;
    for (const Run& run : image.runs) {
        if (run.label != 0) {
            add(values + start * channels, run.end - start, static_cast<int>(channels),
                sums + (run.label - 1) * channels);
        }
        start = run.end;
    }
}

}  // namespace pooling

/// Row i of the result, one value for each channel, is the mean over the label i + 1.
template <class Value>
std::vector<double> region_means(const RunImage& image, PixelValues<Value> values) {
    const std::size_t channels = values.channels;
    std::vector<double> sums(image.label_count * channels);
    const auto add = values.planar && channels > 1 ? pooling::add_planar<Value>
                                                   : pooling::add_interleaved<Value>;
    add(image, values.data, channels, sums.data());
    const std::vector<std::int64_t> areas = label_areas(image);
    for (std::size_t i = 0; i < sums.size(); ++i) {
        sums[i] /= static_cast<double>(areas[i / channels + 1]);
    }
    return sums;
}

/// Entry i is the commonest class of the label i + 1, the lowest of equals, or 0 if it has no
/// pixels. Classes lie under `class_count`.
template <class Class>
std::vector<std::int32_t> region_majorities(const RunImage& image, const Class* classes,
                                            std::size_t class_count) {
    // Taking the runs region by region lets one small table count for all.
    std::vector<std::uint32_t> starts(image.label_count + 3), order(image.runs.size());
    for (const Run& run : image.runs) ++starts[run.label + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t i = 0; i < order.size(); ++i) order[starts[image.runs[i].label + 1]++] = i;

    std::vector<std::int32_t> winners(image.label_count), seen;
    std::vector<std::uint32_t> votes(class_count);
    for (int label = 1; label <= image.label_count; ++label) {
        for (std::uint32_t i = starts[label]; i < starts[label + 1]; ++i) {
            const Class* pixel = classes + (order[i] == 0 ? 0 : image.runs[order[i] - 1].end);
            for (const Class* end = classes + image.runs[order[i]].end; pixel != end;) {
                const Class one = *pixel;
                const Class* next = std::find_if(pixel + 1, end, [&](Class c) { return c != one; });
                if (votes[one] == 0) seen.push_back(one);
                votes[one] += static_cast<std::uint32_t>(next - pixel);
                pixel = next;
            }
        }
        if (seen.empty()) continue;
        winners[label - 1] = *std::min_element(seen.begin(), seen.end(), [&](int a, int b) {
            return votes[a] != votes[b] ? votes[a] > votes[b] : a < b;
        });
        for (const std::int32_t one : seen) votes[one] = 0;
        seen.clear();
    }
    return winners;
}

}  // namespace leffort
