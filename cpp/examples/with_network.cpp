// Segments at full quality, with a built-in network or a model file.
#include <iostream>
#include <leffort/archive.hpp>
#include <leffort/onnx.hpp>

#include "netpbm.hpp"

int main(int count, char** arguments) try {
    if (count < 3) {
        throw std::invalid_argument("usage: with_network PHOTO.ppm OUT.leffort [fast|draft|MODEL]");
    }
    const leffort::RgbImage photo = read_netpbm(arguments[1], 3);
    using leffort::onnx::Segmenter;
    const std::string model = count > 3 ? arguments[3] : "fast";
    const Segmenter segmenter = model == "fast"    ? Segmenter()
                                : model == "draft" ? Segmenter(leffort::Preset::draft)
                                                   : Segmenter(model);
    leffort::save(segmenter.segment(leffort::rgb_view(photo)), arguments[2]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
