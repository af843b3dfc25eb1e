#include "leffort/polygons.hpp"
#include "support/runs.hpp"

namespace leffort {
namespace {

/// Lengths alternate between outside and inside. From the fourth on, each is stored less the one
/// two before it, five bits to a character.
struct Code {
    std::string text;
    std::int64_t position = 0;
    std::int64_t lengths = 0;
    std::int64_t recent[2] = {0, 0};

    void advance_to(std::int64_t end) {
        std::int64_t& like = recent[lengths % 2];
        std::int64_t value = end - position - (lengths++ > 2 ? like : 0);
        like = end - position;
        position = end;
        for (bool more = true; more;) {
            const std::int64_t bits = value & 0x1f;
            value >>= 5;
            more = value != (bits >= 0x10 ? -1 : 0);
            text += static_cast<char>('0' + bits + (more ? 0x20 : 0));
        }
    }
};

}  // namespace

std::vector<std::string> coco_counts(LabelView labels) {
    std::vector<Code> codes(checked_runs(labels).label_count + 1);
    std::int32_t current = 0;
    std::int64_t position = 0;
    // COCO reads down the columns; copying a band of them at a time spares the cache.
    constexpr int band = 16;
    Labels columns(labels.height, std::min(band, labels.width));
    for (int left = 0; left < labels.width; left += band) {
        const int count = std::min(band, labels.width - left);
        for (int y = 0; y < labels.height; ++y) {
            for (int x = 0; x < count; ++x) columns.row(x)[y] = labels.row(y)[left + x];
        }
        for (const std::int32_t* label = columns.data(); label != columns.row(count);
             ++label, ++position) {
            if (*label == current) continue;
            codes[current].advance_to(position);
            codes[current = *label].advance_to(position);
        }
    }
    std::vector<std::string> texts;
    for (auto code = codes.begin() + 1; code != codes.end(); ++code) {
        code->advance_to(position);
        texts.push_back(std::move(code->text));
    }
    return texts;
}

}  // namespace leffort
