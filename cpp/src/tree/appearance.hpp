#pragma once

#include <array>
#include <cstdint>

#include "leffort/image.hpp"

namespace leffort {

/// Small maps of the photo that a hierarchy keeps for selecting, at most about 150 KB.
struct Appearance {
    struct Layer {
        int stride;  ///< In pixels of the working image.
        int channels;
    };
    enum Name : std::uint8_t { boundary, color, embedding, support };
    static constexpr std::array<Layer, 4> layers{{{2, 1}, {4, 3}, {8, 16}, {2, 1}}};
    /// Of each half of the embedding, which is centred on 128: its root-mean-square length.
    static constexpr float embedding_unit = 80;

    Box window;     ///< The part of the image that the working image shows.
    int width = 0;  ///< Of the working image.
    int height = 0;
    /// The strongest boundary in each cell, its Lab colour, and the network's embedding and
    /// support. The last two are empty if there was no network.
    std::array<Grid<std::uint8_t>, 4> maps;
};

}  // namespace leffort
