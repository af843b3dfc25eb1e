// Times photo to labels in C++, for each PPM file named on standard input.
#include "../cpp/examples/netpbm.hpp"
#include "leffort/onnx.hpp"
#include "stopwatch.hpp"

int main() try {
    const leffort::onnx::Segmenter segmenter(1);
    for (std::string path; std::getline(std::cin, path);) {
        const leffort::RgbImage photo = read_netpbm(path, 3);
        timed("C++", [&] { return segmenter.segment(leffort::rgb_view(photo)).cut(); });
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
