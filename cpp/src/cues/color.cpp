#include "cues/color.hpp"

#include <algorithm>
#include <vector>

#include "support/clones.hpp"
#include "support/fast_math.hpp"

namespace leffort {
namespace {

constexpr int chunk = 256;  // Pixels whose intermediate values stay in the first-level cache.

std::array<float, 256> srgb_to_linear() {
    std::array<float, 256> table{};
    for (int value = 0; value < 256; ++value) {
        const float share = static_cast<float>(value) / 255;
        table[value] = share <= 0.04045F ? share / 12.92F
                                         : fast_exp(2.4F * fast_log((share + 0.055F) / 1.055F));
    }
    return table;
}

/// CIE's cube root with its linear toe: a guess from the exponent, then one Halley step.
inline float lab_response(float value) {
    const auto third =
        static_cast<std::int32_t>(static_cast<float>(bit_cast<std::int32_t>(value)) * (1 / 3.0F));
    const float guess = bit_cast<float>(third + 0x2a5137a0);
    const float cube = guess * guess * guess;
    const float root = guess * (cube + 2 * value) / (2 * cube + value);
    return value > 0.008856F ? root : 7.787F * value + 16 / 116.0F;
}

inline std::uint8_t truncated(float value) {
    return static_cast<std::uint8_t>(static_cast<int>(value));
}

LEFFORT_CLONES void convert_chunk(const std::uint8_t* rgb, int count, const float* linear,
                                  std::uint8_t* __restrict lightness, std::uint8_t* __restrict a,
                                  std::uint8_t* __restrict b) {
    float red[chunk], green[chunk], blue[chunk];
    for (int i = 0; i < count; ++i, rgb += 3) {
        red[i] = linear[rgb[0]];
        green[i] = linear[rgb[1]];
        blue[i] = linear[rgb[2]];
    }
    for (int i = 0; i < count; ++i) {
        // The small constant keeps black away from slow subnormal numbers.
        const float x =
            lab_response(0.433953F * red[i] + 0.376219F * green[i] + 0.189828F * blue[i] + 1e-6F);
        const float y =
            lab_response(0.212671F * red[i] + 0.715160F * green[i] + 0.072169F * blue[i] + 1e-6F);
        const float z =
            lab_response(0.017758F * red[i] + 0.109477F * green[i] + 0.872765F * blue[i] + 1e-6F);
        lightness[i] = truncated(116 * y - 15.5F);
        a[i] = truncated(500 * (x - y) + 128.5F);
        b[i] = truncated(200 * (y - z) + 128.5F);
    }
}

using Color = std::array<std::uint8_t, 4>;  // The fourth byte makes it move as one number.

struct Cluster {
    Color* first;
    Color* last;
    std::array<float, 3> mean{};
    std::array<std::array<float, 3>, 3> scatter{};

    Cluster(Color* from, Color* to) : first(from), last(to) {
        std::array<int, 3> sums{};
        std::array<std::array<int, 3>, 3> products{};
        for (const Color* color = first; color != last; ++color) {
            for (int i = 0; i < 3; ++i) {
                sums[i] += (*color)[i];
                for (int j = 0; j <= i; ++j) products[i][j] += (*color)[i] * (*color)[j];
            }
        }
        const auto count = static_cast<double>(last - first);
        for (int i = 0; i < 3; ++i) {
            mean[i] = static_cast<float>(sums[i] / count);
            for (int j = 0; j <= i; ++j) {
                scatter[i][j] = scatter[j][i] =
                    static_cast<float>(products[i][j] - 1.0 * sums[i] * sums[j] / count);
            }
        }
    }

    [[nodiscard]] float variance() const { return scatter[0][0] + scatter[1][1] + scatter[2][2]; }

    /// Reorders the colours about the mean along the principal axis; returns the dividing point.
    [[nodiscard]] Color* split() const {
        int widest = 0;
        for (int i = 1; i < 3; ++i) widest = scatter[i][i] > scatter[widest][widest] ? i : widest;
        std::array<float, 3> axis{};
        axis[widest] = 1;
        for (int iteration = 0; iteration < 6; ++iteration) {
            const std::array<float, 3> old = axis;
            for (int i = 0; i < 3; ++i) {
                axis[i] =
                    (scatter[i][0] * old[0] + scatter[i][1] * old[1] + scatter[i][2] * old[2]) /
                    variance();
            }
        }
        // With no branch on a colour's side, which is unpredictable.
        Color* middle = first;
        for (Color* color = first; color != last; ++color) {
            float along = 0;
            for (int i = 0; i < 3; ++i)
                along += (static_cast<float>((*color)[i]) - mean[i]) * axis[i];
            std::swap(*color, *middle);
            middle += along < 0;
        }
        return middle;
    }
};

/// Splits the cluster of largest variance until the codebook is full or the rest is noise.
std::vector<Color> fit_codebook(const LabImage& lab) {
    constexpr std::size_t sample_count = 2048;
    constexpr float noise_variance = 4;
    const std::size_t size = lab[0].size();
    std::vector<Color> samples(std::min(size, sample_count));
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const std::size_t spacing = size / samples.size();
        const std::size_t index = i * size / samples.size() + i * 7919 % spacing;  // Off any grid.
        samples[i] = {lab[0].data()[index], lab[1].data()[index], lab[2].data()[index]};
    }
    std::vector<Cluster> clusters{{samples.data(), samples.data() + samples.size()}};
    while (clusters.size() < color_word_count) {
        float total = 0;
        for (const Cluster& cluster : clusters) total += cluster.variance();
        if (total <= noise_variance * static_cast<float>(samples.size())) break;
        Cluster& widest = *std::max_element(clusters.begin(), clusters.end(), [](auto& a, auto& b) {
            return a.variance() < b.variance();
        });
        Color* const middle = widest.split();
        if (middle == widest.first || middle == widest.last) break;
        const Cluster upper(middle, widest.last);
        widest = Cluster(widest.first, middle);
        clusters.push_back(upper);
    }
    std::vector<Color> codebook;
    codebook.reserve(clusters.size());
    for (const Cluster& cluster : clusters) {
        const auto& mean = cluster.mean;
        codebook.push_back(
            {truncated(mean[0] + 0.5F), truncated(mean[1] + 0.5F), truncated(mean[2] + 0.5F)});
    }
    return codebook;
}

/// City-block distance, with the word in the low bits so that one minimum finds both.
LEFFORT_CLONES void assign_chunk(const std::uint8_t* lightness, const std::uint8_t* a,
                                 const std::uint8_t* b, int count, const Color* codebook,
                                 int word_count, std::uint8_t* __restrict words) {
    std::int16_t nearest[chunk];
    std::fill_n(nearest, chunk, INT16_MAX);
    for (int word = 0; word < word_count; ++word) {
        const Color center = codebook[word];
        for (int i = 0; i < count; ++i) {
            const int distance = absolute_difference(lightness[i], center[0]) +
                                 absolute_difference(a[i], center[1]) +
                                 absolute_difference(b[i], center[2]);
            nearest[i] =
                std::min(nearest[i], static_cast<std::int16_t>(distance * color_word_count + word));
        }
    }
    for (int i = 0; i < count; ++i) words[i] = nearest[i] & (color_word_count - 1);
}

template <class Convert>
void for_chunks(int width, int height, const Workers& workers, const Convert& convert) {
    workers.for_rows(width, height, [&](int first, int last) {
        const int end = last * width;
        for (int start = first * width; start < end; start += chunk) {
            convert(start, std::min(chunk, end - start));
        }
    });
}

}  // namespace

LabImage to_lab(const RgbImage& image, const Workers& workers) {
    const std::array<float, 256> linear = srgb_to_linear();
    LabImage lab;
    for (auto& plane : lab) plane = Grid<std::uint8_t>(image.width(), image.height());
    for_chunks(image.width(), image.height(), workers, [&](std::ptrdiff_t start, int count) {
        convert_chunk(image.data() + 3 * start, count, linear.data(), lab[0].data() + start,
                      lab[1].data() + start, lab[2].data() + start);
    });
    return lab;
}

Grid<std::uint8_t> color_words(const LabImage& lab, const Workers& workers) {
    const std::vector<Color> codebook = fit_codebook(lab);
    Grid<std::uint8_t> words(lab[0].width(), lab[0].height());
    for_chunks(words.width(), words.height(), workers, [&](std::ptrdiff_t start, int count) {
        assign_chunk(lab[0].data() + start, lab[1].data() + start, lab[2].data() + start, count,
                     codebook.data(), static_cast<int>(codebook.size()), words.data() + start);
    });
    return words;
}

}  // namespace leffort
