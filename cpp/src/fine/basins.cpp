#include "fine/basins.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>

#include "support/clones.hpp"
#include "support/fast_math.hpp"
#include "support/huge_pages.hpp"
#include "support/runs.hpp"
#include "support/union_find.hpp"

namespace leffort {
namespace {

using Byte = std::uint8_t;
using Sums = std::array<std::uint16_t, 4>;  // Of a look. They add as one 64-bit number.

constexpr int band_pixels = 1 << 19;
constexpr int word_bits = 64;
constexpr int longest_stretch = 256;  // Its sums then fit.

/// Pixels of one row that drain along it to the one of them that does not. There are several times
/// fewer stretches than pixels, so all the later work is done on them.
struct Stretch {
    std::uint32_t end;    ///< As in a run.
    std::int32_t outlet;  ///< The stretch that it drains to. Stretch 0 is outside the mask.
    std::uint64_t sums;
};

/// Which stretch each pixel of a row is in.
struct RowIndex {
    std::vector<std::uint64_t> ends;   ///< A bit for the last pixel of each stretch.
    std::vector<std::int32_t> firsts;  ///< The stretch in which each word of bits starts.

    explicit RowIndex(int width) : ends(cells_covering(width, word_bits)), firsts(ends.size()) {}

    [[nodiscard]] std::int32_t at(unsigned x) const {
        const std::uint64_t before = (std::uint64_t{1} << x % word_bits) - 1;
        return firsts[x / word_bits] + count_bits(ends[x / word_bits] & before);
    }
};

/// One bit for each of 64 bytes that are 0 or 1.
inline std::uint64_t to_bits(const Byte* flags) {
    std::uint64_t bits = 0;
    for (int part = 0; part < 8; ++part) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, flags + 8 * part, 8);
        bits |= (eight * 0x0102040810204080U >> 56U) << 8 * part;
    }
    return bits;
}

/// The scratch memory of one band.
struct Tracer {
    explicit Tracer(int row_width)
        : width(row_width),
          is_end(cells_covering(width, word_bits) * word_bits),
          is_mouth(is_end.size()),
          looks(width),
          totals(width),
          mouths(width),
          above(width),
          current(width) {}

    int width;
    std::vector<Byte> is_end;
    std::vector<Byte> is_mouth;
    std::vector<Sums> looks;
    std::vector<std::uint64_t> totals;
    std::vector<std::int32_t> mouths;  ///< For each stretch of the last row, the x that leaves it.
    RowIndex above;
    RowIndex current;
    int last_row_count = 0;
};

LEFFORT_CLONES int count_bottoms(Drainage::Row row, int width) {
    int count = 0;
    for (int x = 0; x < width; ++x)
        count += (row.outlets[x] == Drainage::stays) & (row.zones[x] != 0);
    return count;
}

LEFFORT_CLONES void mark_row(Drainage::Row row, int width, Byte* __restrict is_end,
                             Byte* __restrict is_mouth, std::uint16_t* __restrict looks) {
    const Byte* outlets = row.outlets;
    for (int x = 0; x < width; ++x) {
        is_end[x] = (outlets[x] != Drainage::right) & (outlets[x + 1] != Drainage::left);
        is_mouth[x] = outlets[x] < Drainage::left;
    }
    for (int x = longest_stretch; x < width; x += longest_stretch) {
        is_end[x - 1] = 1;
        is_mouth[x - 1] |= outlets[x - 1] == Drainage::right;
        is_mouth[x] |= outlets[x] == Drainage::left;
    }
    for (std::ptrdiff_t x = 0; x < width; ++x) {
        for (int channel = 0; channel < 3; ++channel)
            looks[4 * x + channel] = row.color[channel][x];
        looks[4 * x + 3] = row.roughness[x];
    }
}

/// Writes the row's stretches from `stretches[first]` on, and returns how many there are.
LEFFORT_CLONES int trace_row(Drainage::Row row, std::uint32_t start, Stretch* stretches,
                             std::int32_t first, Tracer& tracer) {
    std::uint64_t total = 0;  // It may wrap; the differences are still right.
    std::uint64_t* __restrict totals = tracer.totals.data();
    const Sums* looks = tracer.looks.data();
    for (int x = 0; x < tracer.width; ++x) totals[x] = total += bit_cast<std::uint64_t>(looks[x]);

    Stretch* stretch = stretches + first;
    total = 0;
    const auto words = static_cast<int>(tracer.current.ends.size());
    for (int word = 0; word < words; ++word) {
        std::uint64_t bits = tracer.current.ends[word] = to_bits(&tracer.is_end[word * word_bits]);
        tracer.current.firsts[word] = static_cast<std::int32_t>(stretch - stretches);
        for (; bits != 0; bits &= bits - 1, ++stretch) {
            const int x = word * word_bits + lowest_set_bit(bits);
            stretch->end = start + x + 1;
            stretch->sums = totals[x] - total;
            total = totals[x];
        }
    }

    // The row above could not know what its stretches drain down to.
    std::int32_t* __restrict mouths = tracer.mouths.data();
    Stretch* last_row = stretches + first - tracer.last_row_count;
    for (int index = 0; index < tracer.last_row_count; ++index) {
        const std::int32_t below = tracer.current.at(mouths[index]);
        const std::int32_t outlet = last_row[index].outlet;
        last_row[index].outlet = outlet ^ ((outlet ^ below) & outlet >> 31);
    }
    std::int32_t index = first;
    for (int word = 0; word < words; ++word) {
        for (std::uint64_t bits = to_bits(&tracer.is_mouth[word * word_bits]); bits != 0;
             bits &= bits - 1, ++index) {
            const int x = word * word_bits + lowest_set_bit(bits);
            const std::array<std::int32_t, 5> outlets{index & -(row.zones[x] != 0),
                                                      tracer.above.at(x), -1, index - 1, index + 1};
            stretches[index].outlet = outlets[row.outlets[x]];
            mouths[index - first] = x;
        }
    }
    return index - first;
}

/// Replaces each outlet by the stretch at the bottom of its basin.
void follow_outlets(Stretch* stretches, std::int32_t count) {
    // A sweep collapses the paths that run against it, with no branch to mispredict.
    const auto jump = [&](std::int32_t index) {
        return stretches[index].outlet = stretches[stretches[index].outlet].outlet;
    };
    for (std::int32_t index = count - 1; index > 0; --index) jump(index);
    for (std::int32_t index = 1; index < count; ++index) {
        std::int32_t outlet = jump(index);
        while (stretches[outlet].outlet != outlet) outlet = jump(index);
    }
}

/// Where a basin of one band drains on into the next.
struct Spill {
    std::int32_t from;  ///< A stretch at first, and then its label.
    std::uint32_t pixel;
};

struct Band {
    std::vector<Run> runs;
    std::vector<Patch> patches;  ///< Their looks are still sums. Entry 0 is outside the mask.
    std::vector<Spill> spills;
};

/// Ends the basins that leave a band's first or last row, whose stretches start at `first`.
void hold_back(Drainage::Outlet way, const Byte* outlets, std::uint32_t beyond,
               const Tracer& tracer, std::int32_t first, Stretch* stretches, Band& band) {
    for (std::int32_t index = first; index < first + tracer.last_row_count; ++index) {
        const int x = tracer.mouths[index - first];
        if (outlets[x] != way) continue;
        stretches[index].outlet = index;
        band.spills.push_back({index, beyond + x});
    }
}

LEFFORT_NARROW_CLONES void add_sums(const Stretch* stretch, const Stretch* end,
                                    const std::int32_t* labels, Patch* __restrict patches) {
    for (; stretch != end; ++stretch) {
        Sums sums;
        std::memcpy(&sums, &stretch->sums, sizeof(sums));
        float* look = patches[labels[stretch->outlet]].look.data();
#pragma GCC unroll 1  // Unrolled, it would not be vectorised.
        for (int channel = 0; channel < 4; ++channel) look[channel] += sums[channel];
    }
}

/// Numbers the basins in raster order, and joins stretches into runs.
void gather(const Stretch* stretches, std::int32_t count, std::uint32_t start, int width,
            Band& band) {
    std::vector<std::int32_t> labels(count, -1);
    labels[0] = 0;
    Grid<Run> runs(count, 1);
    Run* run = runs.data();
    std::int32_t label_count = 0, previous = -1;
    std::uint32_t row_end = start + width;
    for (const Stretch* stretch = stretches + 1; stretch != stretches + count; ++stretch) {
        std::int32_t& number = labels[stretch->outlet];
        const std::int32_t is_new = number >> 31;
        label_count -= is_new;
        const std::int32_t label = number = (number & ~is_new) | (label_count & is_new);
        run += label != previous;
        run[-1] = {stretch->end, label};
        previous = label;
        if (stretch->end == row_end) {
            row_end += width;
            previous = -1;
        }
    }
    add_sums(stretches + 1, stretches + count, labels.data(), band.patches.data());
    band.runs.assign(runs.data(), run);
    for (Spill& spill : band.spills) spill.from = labels[spill.from];
}

void count_votes(const Enlarged<Ballot>& votes, int first, int width, Band& band) {
    const Run* run = band.runs.data();
    for (int y = first; run != band.runs.data() + band.runs.size(); ++y) {
        const Ballot* row = votes.empty() ? nullptr : votes.row(y);
        for (int x = 0; x < width; ++run) {
            const int end_x = static_cast<int>(run->end) - y * width;
            const auto length = static_cast<float>(end_x - x);
            Patch& patch = band.patches[run->label];
            patch.area += length;
            if (row != nullptr) {
                patch.vote = tallied(patch.vote, row[votes.column((x + end_x) / 2)].vote(length));
            }
            x = end_x;
        }
    }
}

/// Gives nothing if the band has more than `most_basins`.
std::optional<Band> trace_band(const Canvas& canvas, const Guide& guide, const Grain& grain,
                               int first, int last, float most_basins, Grid<Byte>& slopes) {
    const int width = canvas.photo.width;
    Band band;
    Drainage drainage(canvas, guide, grain, first);
    Tracer tracer(width);
    // Only the pages in use are touched, and at one size the allocator keeps them between photos.
    const int pixels = width * (last - first);
    const bool is_thumbnail = pixels < band_pixels / 16;
    Grid<Stretch> room((is_thumbnail ? pixels : std::max(band_pixels, pixels)) + 1, 1);
    Stretch* const stretches = room.data();
    stretches[0] = {};
    std::int32_t count = 1, bottoms = 1;
    for (int y = first; y < last; ++y) {
        const Drainage::Row row = drainage.next();
        bottoms += count_bottoms(row, width);
        if (static_cast<float>(bottoms) > most_basins) return std::nullopt;
        std::copy_n(row.slope, width, slopes.row(y));
        mark_row(row, width, tracer.is_end.data(), tracer.is_mouth.data(), tracer.looks[0].data());
        tracer.last_row_count = trace_row(row, y * width, stretches, count, tracer);
        if (y == first) {
            hold_back(Drainage::up, row.outlets, (y - 1) * width, tracer, count, stretches, band);
        }
        if (y + 1 == last) {
            hold_back(Drainage::down, row.outlets, last * width, tracer, count, stretches, band);
        }
        count += tracer.last_row_count;
        std::swap(tracer.above, tracer.current);
    }
    band.patches.resize(bottoms + band.spills.size());
    follow_outlets(stretches, count);
    gather(stretches, count, first * width, width, band);
    count_votes(guide.votes, first, width, band);
    return band;
}

/// Noise and halftones would make a basin of every few pixels, so such a band gets fewer faint
/// ridges, walls and dams, and then only strong ridges. That bounds the time and the memory.
Band trace_affordably(const Canvas& canvas, const Guide& guide, Grain grain, int first, int last,
                      Grid<Byte>& slopes) {
    constexpr float basins_for_any = 8192;
    const float most =
        std::max(static_cast<float>(canvas.photo.width * (last - first)) / grain.least_area,
                 basins_for_any) +
        1;
    for (const float next_floor : {0.2F, 0.4F}) {
        if (auto band = trace_band(canvas, guide, grain, first, last, most, slopes))
            return std::move(*band);
        if (grain.ridge == 0 || grain.ridge_floor > 0) grain = grain.coarsened(2);
        grain.ridge_floor = next_floor;
    }
    grain = grain.coarsened(0);
    grain.dam_boundary = 0;
    grain.wall_floor = grain.dam_floor = 255;
    return *trace_band(canvas, guide, grain, first, last, std::numeric_limits<float>::max(),
                       slopes);
}

/// Each band's labels, raised by its offset, as numbers of whole basins.
std::vector<std::int32_t> number_across(const std::vector<Band>& bands,
                                        const std::vector<std::int32_t>& offsets,
                                        std::uint32_t band_size) {
    UnionFind basins(offsets.back());
    for (std::size_t index = 0; index < bands.size(); ++index) {
        basins.unite(0, offsets[index]);
        for (const Spill& spill : bands[index].spills) {
            const std::size_t other = spill.pixel / band_size;
            basins.unite(offsets[index] + spill.from,
                         offsets[other] + label_at(bands[other].runs, spill.pixel));
        }
    }
    return basins.numbered();
}

}  // namespace

int band_rows(int width, int height) {
    const int most = std::min(std::max(64, band_pixels / width), std::max(128, (height + 1) / 2));
    const int count = cells_covering(height, most);
    // An even number of equal bands shares best between two threads.
    return count == 1 ? most : cells_covering(height, count + count % 2);
}

Basins find_basins(const Canvas& canvas, const Guide& guide, const Grain& grain,
                   const Workers& workers) {
    const int width = canvas.photo.width, height = canvas.photo.height;
    const int rows = band_rows(width, height);
    Basins basins{{width, height, 0, {}}, {}, {width, height}};
    std::vector<Band> bands(cells_covering(height, rows));
    workers.for_each(static_cast<int>(bands.size()), [&](int index) {
        bands[index] = trace_affordably(canvas, guide, grain, index * rows,
                                        std::min(height, (index + 1) * rows), basins.slopes);
    });

    std::vector<std::int32_t> offsets{0};
    std::size_t run_count = 0;
    for (const Band& band : bands) {
        offsets.push_back(offsets.back() + static_cast<std::int32_t>(band.patches.size()));
        run_count += band.runs.size();
    }
    const std::vector<std::int32_t> numbers =
        number_across(bands, offsets, std::min(rows, height) * width);
    basins.atoms.label_count = *std::max_element(numbers.begin(), numbers.end());
    reserve_in_huge_pages(basins.atoms.runs, run_count);
    reserve_in_huge_pages(basins.patches, numbers.size());
    basins.patches.resize(basins.atoms.label_count + 1);
    for (std::size_t index = 0; index < bands.size(); ++index) {
        const Band band = std::move(bands[index]);
        const std::int32_t* number = numbers.data() + offsets[index];
        append_relabelled(band.runs, number, basins.atoms);
        for (const Patch& part : band.patches) {
            Patch& whole = basins.patches[*number++];
            for (int channel = 0; channel < 4; ++channel) whole.look[channel] += part.look[channel];
            whole.area += part.area;
            whole.vote = tallied(part.vote, whole.vote);
        }
    }
    for (Patch& patch : basins.patches) {
        for (float& sum : patch.look) sum /= std::max(patch.area, 1.0F);
    }
    return basins;
}

}  // namespace leffort
