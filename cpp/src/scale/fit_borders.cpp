#include "scale/fit_borders.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "support/runs.hpp"

namespace leffort {
namespace {

/// The two working cells whose centres lie either side of a pixel.
struct Between {
    int before;
    int after;
    float toward_after;

    Between(int pixel, int pixels, int cells) {
        const double position = std::clamp((pixel + 0.5) * cells / pixels - 0.5, 0.0, cells - 1.0);
        before = static_cast<int>(position);
        after = std::min(before + 1, cells - 1);
        toward_after = static_cast<float>(position - before);
    }
};

/// Four working pixels round a square of the photo: top left, top right, bottom left, bottom right.
class Voters {
public:
    Voters(const std::array<std::int32_t, 4>& atoms,
           const std::array<const std::uint8_t*, 4>& colors, float down)
        : atoms_(atoms) {
        for (int voter = 0; voter < 4; ++voter) {
            for (int channel = 0; channel < 3; ++channel) {
                colors_[channel][voter] = colors[voter][channel];
            }
            for (int other = 0; other < 4; ++other) {
                agrees_[voter][other] = atoms[voter] == atoms[other] ? 1.0F : 0.0F;
            }
            nearness_[voter] =
                atoms[voter] == 0 ? 0 : (voter < 2 ? 1 - down : down) + least_nearness;
        }
    }

    [[nodiscard]] std::int32_t elect(const std::uint8_t* pixel, std::ptrdiff_t channel_stride,
                                     float across) const {
        const float red = pixel[0], green = pixel[channel_stride], blue = pixel[2 * channel_stride];
        constexpr std::array<float, 4> at_left{1 + least_nearness, least_nearness,
                                               1 + least_nearness, least_nearness};
        constexpr std::array<float, 4> slope{-1, 1, -1, 1};
        std::array<float, 4> votes{}, totals{};
        for (int voter = 0; voter < 4; ++voter) {
            const float r = red - colors_[0][voter], g = green - colors_[1][voter],
                        b = blue - colors_[2][voter];
            const float unlike = noise + r * r + g * g + b * b;
            votes[voter] =
                nearness_[voter] * (at_left[voter] + slope[voter] * across) / (unlike * unlike);
        }
        for (int voter = 0; voter < 4; ++voter) {
            for (int other = 0; other < 4; ++other) {
                totals[other] += votes[voter] * agrees_[voter][other];
            }
        }
        const int top = totals[1] > totals[0] ? 1 : 0, bottom = totals[3] > totals[2] ? 3 : 2;
        return atoms_[totals[bottom] > totals[top] ? bottom : top];
    }

private:
    static constexpr float noise = 3 * 20 * 20;  // Smaller colour differences leave borders smooth.
    static constexpr float least_nearness = 0.02F;

    std::array<std::int32_t, 4> atoms_;
    std::array<std::array<float, 4>, 3> colors_{};
    std::array<std::array<float, 4>, 4> agrees_{};
    std::array<float, 4> nearness_{};
};

}  // namespace

RunImage fit_borders(const RunImage& atoms, const RgbImage& working, RgbView photo,
                     const Workers& workers) {
    const Labels cells = paint(atoms);
    std::vector<Between> columns;
    std::vector<int> square_ends(cells.width());
    columns.reserve(photo.width);
    for (int x = 0; x < photo.width; ++x) {
        square_ends[columns.emplace_back(x, photo.width, cells.width()).before] = x + 1;
    }

    std::vector<std::vector<Run>> bands(photo.height);  // Indexed by their first row.
    workers.for_rows(photo.width, photo.height, [&](int first, int last) {
        std::vector<Run>& runs = bands[first];
        for (int y = first; y < last; ++y) {
            const Between row(y, photo.height, cells.height());
            const std::int32_t *above = cells.row(row.before), *below = cells.row(row.after);
            const std::uint32_t start = y * photo.width;
            for (int x = 0; x < photo.width;) {
                const int left = columns[x].before, right = columns[x].after,
                          end = square_ends[left];
                const std::array<std::int32_t, 4> near{above[left], above[right], below[left],
                                                       below[right]};
                if (near[0] == near[1] && near[0] == near[2] && near[0] == near[3]) {
                    append_run(runs, start, start + end, near[0]);
                    x = end;
                    continue;
                }
                const RgbView colors = rgb_view(working);
                const Voters voters(near,
                                    {colors.at(left, row.before), colors.at(right, row.before),
                                     colors.at(left, row.after), colors.at(right, row.after)},
                                    row.toward_after);
                for (; x < end; ++x) {
                    append_run(runs, start, start + x + 1,
                               voters.elect(photo.at(x, y), photo.channel_stride,
                                            columns[x].toward_after));
                }
            }
        }
    });
    RunImage fitted{photo.width, photo.height, atoms.label_count, {}};
    for (const auto& band : bands) fitted.runs.insert(fitted.runs.end(), band.begin(), band.end());
    return fitted;
}

}  // namespace leffort
