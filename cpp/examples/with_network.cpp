// Segments at full quality, with the built-in network or a model file.
#include <iostream>
#include <leffort/archive.hpp>
#include <leffort/onnx.hpp>

#include "netpbm.hpp"

int main(int count, char** arguments) try {
    if (count < 3) {
        throw std::invalid_argument("usage: with_network PHOTO.ppm OUT.leffort [MODEL.onnx]");
    }
    const leffort::RgbImage photo = read_netpbm(arguments[1], 3);
    const auto segmenter =
        count > 3 ? leffort::onnx::Segmenter(arguments[3]) : leffort::onnx::Segmenter();
    leffort::save(segmenter.segment(leffort::rgb_view(photo)), arguments[2]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
