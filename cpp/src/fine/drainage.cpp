#include "fine/drainage.hpp"

#include <algorithm>
#include <cstdlib>

#include "support/clones.hpp"
#include "support/fast_math.hpp"

namespace leffort {
namespace {

using Byte = std::uint8_t;
using Word = std::uint16_t;
using Planes = std::array<const Byte*, 3>;

constexpr int blur_reach = 6;
constexpr int lead = blur_reach + 4;  // Rows between the colours and the outlets that need them.
constexpr Byte impassable = 255;

inline Byte saturated_sum(Byte a, Byte b) { return a + std::min(b, static_cast<Byte>(~a)); }
inline Byte mean(Byte a, Byte b) { return static_cast<Byte>((a + b + 1) >> 1); }
inline Word excess(Word a, Word b) { return std::max(a, b) - b; }
/// `value` times `share` / 65,536.
inline Word scaled(Word value, Word share) {
    return static_cast<Word>(std::uint32_t{value} * share >> 16U);
}
Word to_word(float value) { return static_cast<Word>(std::clamp(value, 0.0F, 65'535.0F)); }

inline void convert(const Byte* pixels, std::ptrdiff_t pixel_stride, std::ptrdiff_t channel_stride,
                    int width, Byte* __restrict luma, Byte* __restrict warmth,
                    Byte* __restrict greenness) {
    for (std::ptrdiff_t x = 0; x < width; ++x) {
        const Byte red = pixels[x * pixel_stride],
                   green = pixels[x * pixel_stride + channel_stride],
                   blue = pixels[x * pixel_stride + 2 * channel_stride];
        const Byte purple = mean(red, blue);
        luma[x] = mean(purple, green);
        warmth[x] = mean(red, ~blue);
        greenness[x] = mean(green, ~purple);
    }
}

/// The common layouts are spelt out so that they vectorise.
LEFFORT_CLONES void convert_row(RgbView photo, int y, Byte* luma, Byte* warmth, Byte* greenness) {
    const auto with = [&](std::ptrdiff_t pixel_stride, std::ptrdiff_t channel_stride) {
        const bool holds =
            photo.pixel_stride == pixel_stride && photo.channel_stride == channel_stride;
        if (holds) {
            convert(photo.at(0, y), pixel_stride, channel_stride, photo.width, luma, warmth,
                    greenness);
        }
        return holds;
    };
    (void)(with(3, 1) || with(3, -1) || with(1, 0) ||
           with(photo.pixel_stride, photo.channel_stride));
}

inline Byte difference(const Planes& a, int a_x, const Planes& b, int b_x) {
    const Byte chroma = saturated_sum(absolute_difference(a[1][a_x], b[1][b_x]),
                                      absolute_difference(a[2][a_x], b[2][b_x]));
    return saturated_sum(absolute_difference(a[0][a_x], b[0][b_x]), chroma);
}

LEFFORT_CLONES void find_slopes(Planes above, Planes middle, Planes below, int width,
                                Byte* __restrict slopes) {
    for (int x = 0; x < width; ++x) {
        const Byte across = difference(middle, x - 1, middle, x + 1);
        const Byte down = difference(above, x, below, x);
        slopes[x] = saturated_sum(std::max(across, down), mean(std::min(across, down), 0));
    }
}

/// In sixteenths.
LEFFORT_CLONES void blur_lightly(const Byte* above, const Byte* middle, const Byte* below,
                                 int width, Word* __restrict blurred) {
    const auto column = [&](int x) {
        return static_cast<Word>(above[x] + below[x] + 2 * middle[x]);
    };
    for (int x = 0; x < width; ++x) blurred[x] = column(x - 1) + column(x + 1) + 2 * column(x);
}

/// A triangle over every other sample, which gains a factor of 16.
template <class Sample>
inline Word triangle(Sample&& at) {
    return static_cast<Word>(at(-3) + at(3) + 2 * (at(-2) + at(2)) + 3 * (at(-1) + at(1)) +
                             4 * at(0));
}

LEFFORT_CLONES void blur_along(const Word* sharp, int width, Word* __restrict spread) {
    for (int x = 0; x < width; ++x) {
        spread[x] = triangle([&](int tap) { return sharp[x + 2 * tap]; }) >> 4U;
    }
}

LEFFORT_CLONES void raise_terrain(std::array<const Word*, 7> spread, const Word* sharp,
                                  const Byte* slopes, const Byte* strengths, const Word* cones,
                                  Word row_cone, Word ridge, const Grain& grain, int width,
                                  std::int16_t* __restrict heights, Byte* __restrict tolerances) {
    const Word wall_floor = to_word(16 * grain.wall_floor);
    const Word wall_share = to_word(4096 * grain.wall_share);
    const Word highest_wall = (23'000 - 255 * ridge) / 4;  // Heights then fit.
    const Word ridge_floor = to_word(255 * grain.ridge_floor);
    const Word dam_floor = to_word(16 * grain.dam_floor), dam_share = to_word(16 * grain.dam_share);
    const Word dam_texture = to_word(4096 * grain.dam_texture);
    const Word dam_boundary = to_word(16 * grain.dam_boundary);
    const Word most_lost = to_word(16 * 255 * std::min(grain.dam_most, 1.0F));
    for (int x = 0; x < width; ++x) {
        const Word texture = triangle([&](int tap) { return spread[tap + 3][x]; });  // In 256ths.
        const Word wall = excess(sharp[x], wall_floor + scaled(texture, wall_share));
        // Faint slopes count for more, so that they still outweigh the cones.
        heights[x] = static_cast<std::int16_t>(
            std::min<Word>(texture, 1024) + (texture >> 3U) + 4 * std::min(wall, highest_wall) +
            ridge * excess(strengths[x], ridge_floor) + cones[x] + row_cone);
        const Word tolerance = dam_floor + dam_share * slopes[x] + scaled(texture, dam_texture);
        const Word lost = 16 * std::min<Word>(dam_boundary * strengths[x], most_lost);
        const Word lowered = tolerance - scaled(tolerance, lost);
        tolerances[x] = static_cast<Byte>(std::min<Word>(lowered >> 4U, impassable - 1));
    }
}

/// Lowers each pixel to between its lowest neighbours in the row and in the column, so that water
/// runs along a slanted valley instead of pooling at each step of it.
LEFFORT_CLONES void carve(const std::int16_t* above, const std::int16_t* middle,
                          const std::int16_t* below, int width, std::int16_t* __restrict carved) {
    for (int x = 0; x < width; ++x) {
        const Word across = std::min(middle[x - 1], middle[x + 1]),
                   down = std::min(above[x], below[x]);
        carved[x] = std::min(middle[x], static_cast<std::int16_t>((across + down + 1) >> 1));
    }
}

LEFFORT_CLONES void find_steps(Planes colors, const Byte* zones, Planes next_colors,
                               const Byte* next_zones, int width, Byte* __restrict steps) {
    for (int x = 0; x < width; ++x) {
        const Byte step = std::min<Byte>(difference(colors, x, next_colors, x), impassable - 1);
        steps[x] = zones[x] == next_zones[x] ? step : impassable;
    }
}

/// Ties in height go up and left, so no cycle can form.
LEFFORT_CLONES void drain(const std::int16_t* above, const std::int16_t* middle,
                          const std::int16_t* below, const Byte* steps_up, const Byte* steps_down,
                          const Byte* steps_right, const Byte* tolerances, const Grain& grain,
                          int width, Byte* __restrict outlets, Byte* __restrict roughness) {
    using Score = std::int16_t;
    constexpr Score no_outlet = 0x7ff8;
    const auto sideways = static_cast<Score>(16 * grain.sideways);
    const auto steepest = static_cast<Score>(16 * grain.steepest);
    for (int x = 0; x < width; ++x) {
        // The outlet rides in the low bits, so that one minimum finds both.
        const auto score = [&](Score height, Byte step, Drainage::Outlet outlet) {
            const bool is_earlier = outlet == Drainage::up || outlet == Drainage::left;
            const auto drop = static_cast<Score>(middle[x] - height + is_earlier);
            const auto rank = static_cast<Score>(16 * step - std::min(drop, steepest) -
                                                 (outlet >= Drainage::left ? sideways : 0));
            const bool open = (drop > 0) & (Score{step} <= Score{tolerances[x]});
            return open ? static_cast<Score>((rank & ~1) * 4 + outlet) : no_outlet;
        };
        const Score vertical = std::min(score(above[x], steps_up[x], Drainage::up),
                                        score(below[x], steps_down[x], Drainage::down));
        const Score horizontal = std::min(score(middle[x - 1], steps_right[x - 1], Drainage::left),
                                          score(middle[x + 1], steps_right[x], Drainage::right));
        outlets[x] = std::min(vertical, horizontal) & 7;
        roughness[x] = std::min(std::max(steps_up[x], steps_right[x]),
                                std::max(steps_down[x], steps_right[x - 1]));
    }
}

/// Touching objects seldom share a zone, and no harm is done if they do.
LEFFORT_CLONES void zone_by_object(const Ballot* votes, int width, Byte* __restrict zones) {
    for (int x = 0; x < width; ++x) zones[x] = static_cast<Byte>(4 * votes[x].object() + 1);
}

template <class Value>
void repeat_edges(Value* row, int width, int reach) {
    std::fill_n(row - reach, reach, row[0]);
    std::fill_n(row + width, reach, row[width - 1]);
}

Word cone(int position, float cell) {
    const int side = static_cast<int>(cell);
    return std::abs(2 * (position % side) + 1 - side) / 2;
}

}  // namespace

Drainage::Drainage(const Canvas& canvas, const Guide& guide, const Grain& grain, int first)
    : canvas_(canvas),
      guide_(guide),
      grain_(grain),
      width_(canvas.photo.width),
      first_(first),
      y_(first - 2 * lead),
      colors_{{{width_, 16}, {width_, 16}, {width_, 16}}},
      slopes_(width_, 16),
      sharp_(width_, 8),
      spread_(width_, 16),
      terrain_(width_, 4),
      heights_(width_, 4),
      tolerances_(width_, 4),
      zones_(width_, 4),
      steps_down_(width_, 2),
      steps_right_(width_, 1),
      strengths_(width_, 1),
      outlets_(width_, 1),
      roughness_(width_, 1),
      cones_(width_, 1) {
    for (int x = 0; x < width_; ++x) cones_[0][x] = cone(x, grain.cell);
    while (y_ < first) advance();
}

void Drainage::load_colors(int y) {
    convert_row(canvas_.photo, std::clamp(y, 0, canvas_.photo.height - 1), colors_[0][y],
                colors_[1][y], colors_[2][y]);
    for (auto& plane : colors_) repeat_edges(plane[y], width_, 1);
}

void Drainage::load_guide(int y) {
    const int width = width_;
    if (const Byte* source = guide_.strength.row(y); source != strengths_source_) {
        strengths_source_ = source;
        Byte* __restrict strengths = strengths_[0];
        if (guide_.strength.is_full_size()) {
            std::copy_n(source, width, strengths);
        } else {
            for (int x = 0; x < width; ++x) strengths[x] = source[guide_.strength.column(x)];
        }
    }
    Byte* __restrict zones = zones_[y];
    if (guide_.votes.is_full_size()) {  // Then the objects' own borders are worth keeping.
        zone_by_object(guide_.votes.row(y), width, zones);
    } else {
        std::fill_n(zones, width, 1);
    }
    if (canvas_.opaque.data != nullptr) {
        const Byte* opaque = canvas_.opaque.row(y);
        for (int x = 0; x < width; ++x) zones[x] = opaque[x] != 0 ? zones[x] : 2;
    }
    if (canvas_.mask.data != nullptr) {
        const Byte* inside = canvas_.mask.row(y);
        for (int x = 0; x < width; ++x) zones[x] = inside[x] != 0 ? zones[x] : 0;
    }
}

void Drainage::advance() {
    const auto colors = [&](int y, int x = 0) {
        return Planes{colors_[0][y] + x, colors_[1][y] + x, colors_[2][y] + x};
    };
    const int y = y_++;
    load_colors(y + lead);
    const int sloped = y + lead - 1, blurred = sloped - 1, raised = y + 2;
    find_slopes(colors(sloped - 1), colors(sloped), colors(sloped + 1), width_, slopes_[sloped]);
    repeat_edges(slopes_[sloped], width_, 1);
    blur_lightly(slopes_[blurred - 1], slopes_[blurred], slopes_[blurred + 1], width_,
                 sharp_[blurred]);
    repeat_edges(sharp_[blurred], width_, blur_reach);
    blur_along(sharp_[blurred], width_, spread_[blurred]);

    const int height = canvas_.photo.height, top = std::max(first_ - 1, 0);
    if (raised >= std::max(top - 1, 0) && raised < height) {
        load_guide(raised);
        std::array<const Word*, 7> spread{};
        for (int tap = 0; tap < 7; ++tap) spread[tap] = spread_[raised + 2 * tap - blur_reach];
        // An enlarged map would draw its cells on the terrain.
        const Word ridge = guide_.strength.is_full_size()
                               ? to_word(std::min(grain_.ridge, Grain::highest_ridge))
                               : 0;
        raise_terrain(spread, sharp_[raised], slopes_[raised], strengths_[0], cones_[0],
                      cone(raised, grain_.cell), ridge, grain_, width_, terrain_[raised],
                      tolerances_[raised]);
    }
    if (const int next = y + 1; next >= top && next < height) {
        repeat_edges(terrain_[next], width_, 1);
        carve(terrain_[std::max(next - 1, 0)], terrain_[next],
              terrain_[std::min(next + 1, height - 1)], width_, heights_[next]);
    }
    if (y >= top && y + 1 < height) {
        find_steps(colors(y), zones_[y], colors(y + 1), zones_[y + 1], width_, steps_down_[y]);
    } else {
        std::fill_n(steps_down_[y], width_, impassable);
    }
    if (y < first_) return;
    Byte* steps_right = steps_right_[0];
    find_steps(colors(y), zones_[y], colors(y, 1), zones_[y] + 1, width_, steps_right);
    steps_right[-1] = steps_right[width_ - 1] = impassable;
    drain(heights_[y - 1], heights_[y], heights_[y + 1], steps_down_[y - 1], steps_down_[y],
          steps_right, tolerances_[y], grain_, width_, outlets_[0], roughness_[0]);
}

Drainage::Row Drainage::next() {
    const int y = y_;
    advance();
    return {outlets_[0],
            {colors_[0][y], colors_[1][y], colors_[2][y]},
            roughness_[0],
            slopes_[y],
            zones_[y]};
}

}  // namespace leffort
