#pragma once

#include <fstream>
#include <leffort/image.hpp>
#include <stdexcept>
#include <string>

/// Reads an 8-bit binary PPM or PGM with no comments. An application would use its own decoder.
inline leffort::Grid<std::uint8_t> read_netpbm(const std::string& path, int channels) {
    std::ifstream file(path, std::ios::binary);
    std::string magic;
    int width = 0, height = 0, white = 0;
    file >> magic >> width >> height >> white;
    if (magic != (channels == 3 ? "P6" : "P5") || white != 255) {
        throw std::runtime_error(path + " is not an 8-bit binary " +
                                 (channels == 3 ? "PPM" : "PGM"));
    }
    leffort::check_size(width, height);
    leffort::Grid<std::uint8_t> image(width, height, channels);
    if (!file.ignore().read(reinterpret_cast<char*>(image.data()),
                            static_cast<std::streamsize>(image.size()))) {
        throw std::runtime_error(path + " is truncated");
    }
    return image;
}
