#include "support/runs.hpp"

#include <numeric>

#include "support/checks.hpp"
#include "support/clones.hpp"
#include "support/union_find.hpp"

namespace leffort {
namespace {

/// Writes whole blocks and lets the next run overwrite the excess: most runs then need no loop.
LEFFORT_CLONES void paint_runs(const Run* run, const Run* last, const std::int32_t* table,
                               std::int32_t* pixels) {
    constexpr std::uint32_t block = 16;
    const std::uint32_t size = last->end;
    std::uint32_t position = 0;
    for (; run->end + block <= size; position = run->end, ++run) {
        const std::int32_t label = table[run->label];
        const std::int32_t* const end = pixels + run->end;
        std::int32_t* target = pixels + position;
        do {
            for (std::uint32_t lane = 0; lane < block; ++lane) target[lane] = label;
            target += block;
        } while (target < end);
    }
    for (; run <= last; position = run->end, ++run) {
        std::fill(pixels + position, pixels + run->end, table[run->label]);
    }
}

int largest_label(const std::vector<Run>& runs) {
    int largest = 0;
    for (const Run& run : runs) largest = std::max(largest, run.label);
    return largest;
}

}  // namespace

RunImage to_runs(LabelView labels) {
    RunImage image{labels.width, labels.height, 0, {}};
    std::vector<Run> row_runs(labels.width);
    std::uint32_t position = 0;
    for (int y = 0; y < labels.height; ++y) {
        const std::int32_t* row = labels.row(y);
        Run* run = row_runs.data();
        for (int x = 1; x < labels.width; ++x) {  // Branch-free, as run ends are unpredictable.
            *run = {position + x, row[x - 1]};
            run += row[x] != row[x - 1];
        }
        position += labels.width;
        *run = {position, row[labels.width - 1]};
        image.runs.insert(image.runs.end(), row_runs.data(), run + 1);
    }
    image.label_count = largest_label(image.runs);
    return image;
}

RunImage checked_runs(LabelView labels) {
    check_size(labels.width, labels.height);
    if (labels.data == nullptr) refuse("the labels' data pointer is null");
    RunImage image = to_runs(labels);
    const int largest = std::max(labels.width * labels.height, 65'535);
    for (const Run& run : image.runs) {
        if (run.label < 0 || run.label > largest) {
            refuse("labels must lie in 0..", largest, ", but one is ", run.label,
                   "; renumber them");
        }
    }
    return image;
}

Labels paint(const RunImage& image, const std::vector<std::int32_t>& table) {
    Labels labels(image.width, image.height);
    paint_runs(image.runs.data(), &image.runs.back(), table.data(), labels.data());
    return labels;
}

Labels paint(const RunImage& image) {
    std::vector<std::int32_t> identity(image.label_count + 1);
    std::iota(identity.begin(), identity.end(), 0);
    return paint(image, identity);
}

void append_relabelled(const std::vector<Run>& runs, const std::int32_t* table, RunImage& image) {
    const std::size_t size = image.runs.size();
    std::uint32_t row_end = (size == 0 ? 0 : image.runs.back().end) + image.width;
    image.runs.resize(size + runs.size());
    Run* last = image.runs.data() + size;
    std::int32_t previous = -1;
    for (const Run& run : runs) {
        const std::int32_t label = table[run.label];
        last += label != previous;
        last[-1] = {run.end, label};
        previous = label;
        if (run.end == row_end) {
            row_end += image.width;
            previous = -1;
        }
    }
    image.runs.resize(last - image.runs.data());
}

RunImage relabel(const RunImage& image, const std::vector<std::int32_t>& table) {
    RunImage result{image.width, image.height, 0, {}};
    append_relabelled(image.runs, table.data(), result);
    result.label_count = largest_label(result.runs);
    return result;
}

std::vector<std::int32_t> separate_pieces(RunImage& image) {
    std::vector<Run>& runs = image.runs;
    UnionFind pieces(runs.size());
    for_each_contact(image, [&](std::int32_t a, std::int32_t b, std::uint32_t) {
        if (runs[a].label == runs[b].label) pieces.unite(a, b);
    });
    std::vector<std::int32_t> former{0};
    for (std::int32_t index = 0; index < static_cast<std::int32_t>(runs.size()); ++index) {
        if (runs[index].label == 0) continue;
        const std::int32_t root = pieces.find(index);
        if (root == index) former.push_back(runs[index].label);
        runs[index].label =
            root == index ? static_cast<std::int32_t>(former.size()) - 1 : runs[root].label;
    }
    image.label_count = static_cast<int>(former.size()) - 1;
    return former;
}

RunImage masked(const RunImage& image, MaskView mask) {
    RunImage result{image.width, image.height, image.label_count, {}};
    for_each_run(image, [&](int y, int x, int end_x, std::int32_t label) {
        const std::uint8_t* inside = mask.row(y);
        while (x < end_x) {
            const bool state = inside[x] != 0;
            while (x < end_x && (inside[x] != 0) == state) ++x;
            append_run(result.runs, y * image.width, y * image.width + x, state ? label : 0);
        }
    });
    return result;
}

std::vector<std::int64_t> label_areas(const RunImage& image) {
    std::vector<std::int64_t> areas(image.label_count + 1);
    for_each_run(image,
                 [&](int, int x, int end_x, std::int32_t label) { areas[label] += end_x - x; });
    return areas;
}

std::vector<Contact> label_contacts(const RunImage& image) {
    // Two runs in a row usually repeat a pair, so remembering each label's last pair leaves few
    // to sort.
    std::vector<Contact> found{{0, 0, 0}};
    std::vector<std::uint32_t> latest(2 * (static_cast<std::size_t>(image.label_count) + 1), 0);
    for_each_contact(image, [&](std::int32_t a, std::int32_t b, std::uint32_t cracks) {
        const std::int32_t from = image.runs[a].label;
        const std::int32_t to = image.runs[b].label;
        if (from == to || from == 0 || to == 0) return;
        const auto [first, second] = std::minmax(from, to);
        for (const std::uint32_t index : {latest[2 * from], latest[2 * to + 1]}) {
            if (found[index].first == first && found[index].second == second) {
                found[index].cracks += cracks;
                return;
            }
        }
        latest[2 * from] = latest[2 * to + 1] = static_cast<std::uint32_t>(found.size());
        found.push_back({first, second, cracks});
    });
    const auto key = [](const Contact& contact) {
        return std::int64_t{contact.first} << 32 | contact.second;
    };
    std::sort(found.begin(), found.end(),
              [&](const Contact& a, const Contact& b) { return key(a) < key(b); });
    std::vector<Contact> contacts;
    for (auto contact = found.begin() + 1; contact != found.end(); ++contact) {
        if (!contacts.empty() && key(contacts.back()) == key(*contact)) {
            contacts.back().cracks += contact->cracks;
        } else {
            contacts.push_back(*contact);
        }
    }
    return contacts;
}

}  // namespace leffort
