#include <iostream>

#include "leffort/archive.hpp"
#include "leffort/selection.hpp"
#include "scenery.hpp"
#include "tree/archive_checksum.hpp"

int main() {
    using namespace leffort;
    testing::Random random(10);
    for (const int side : {33, 301, 700}) {
        const RgbImage image = testing::discs(side + 20, side, side % 7 * 3, random);
        const auto print = [](const Hierarchy& tree) {
            const std::string bytes = to_bytes(tree);
            std::cout << bytes.size() << ' '
                      << crc32(std::string_view(bytes).substr(20, bytes.size() - 24)) << ' ';
            const int x = tree.width() / 2, y = tree.height() / 2;
            const Mask mask = select_object(tree, {{{x, y}, {x / 2, y}}, {{x + 9, y}}, {}});
            std::cout << crc32({reinterpret_cast<const char*>(mask.data()), mask.size()}) << '\n';
        };
        for (const Preset preset : {Preset::fast, Preset::paper}) {
            Options options;
            options.preset = preset;
            print(segment(rgb_view(image), testing::contrast_detector, options));
        }
        print(segment(rgb_view(image), testing::contrast_detector, testing::plain_model("coarse")));
    }
}
