// Segments by colour and texture alone, or by your own boundary map.
#include <algorithm>
#include <iostream>
#include <leffort/archive.hpp>
#include <leffort/segment.hpp>

#include "netpbm.hpp"

int main(int count, char** arguments) try {
    if (count < 3) {
        throw std::invalid_argument("usage: with_core PHOTO.ppm OUT.leffort [BOUNDARIES.pgm]");
    }
    const leffort::RgbImage photo = read_netpbm(arguments[1], 3);
    if (count == 3) {
        leffort::save(leffort::segment(leffort::rgb_view(photo)), arguments[2]);
        return 0;
    }
    const auto bytes = read_netpbm(arguments[3], 1);
    leffort::Grid<float> boundaries(bytes.width(), bytes.height());
    std::transform(bytes.data(), bytes.data() + bytes.size(), boundaries.data(),
                   [](float value) { return value / 255; });
    leffort::save(leffort::segment(leffort::rgb_view(photo), boundaries.view()), arguments[2]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
