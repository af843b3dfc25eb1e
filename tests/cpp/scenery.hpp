#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "effort/gated_cost.hpp"
#include "leffort/segment.hpp"

// Seeded pictures for the tests.
namespace leffort::testing {

using Random = std::mt19937;

inline int between(Random& random, int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
}

/// Discs of flat colour under noise of the given depth.
inline RgbImage discs(int width, int height, int noise, Random& random) {
    RgbImage image(width, height, 3);
    std::fill_n(image.data(), image.size(), 120);
    for (int disc = 0; disc < 8; ++disc) {
        const int across = between(random, 0, width), down = between(random, 0, height);
        const int radius = between(random, 1, std::max(width, height) / 3 + 1);
        const auto color = random();
        for (int y = 0; y < height; ++y) {
            for (int sample = 0; sample < 3 * width; ++sample) {
                if (std::hypot(sample / 3 - across, y - down) < radius) {
                    image.row(y)[sample] = static_cast<std::uint8_t>(color >> 8 * (sample % 3));
                }
            }
        }
    }
    std::for_each_n(image.data(), image.size(), [&](std::uint8_t& value) {
        value = std::clamp(value + between(random, -noise, noise), 0, 255);
    });
    return image;
}

/// Stands in for a network, with all three of its outputs.
inline BoundaryCues contrast_detector(RgbView tile) {
    BoundaryCues cues{{tile.width, tile.height},
                      {(tile.width + 1) / 2, (tile.height + 1) / 2},
                      {(tile.width + 7) / 8, (tile.height + 7) / 8, 16}};
    for (int y = 0; y < tile.height; ++y) {
        for (int x = 0; x < tile.width; ++x) {
            const int own = *tile.at(x, y);
            const int step = std::abs(own - *tile.at(std::max(x - 1, 0), y)) +
                             std::abs(own - *tile.at(x, std::max(y - 1, 0)));
            cues.support.row(y / 2)[x / 2] = cues.boundary.row(y)[x] =
                static_cast<float>(step) / static_cast<float>(step + 30);
            std::fill_n(cues.embedding.row(y / 8) + std::ptrdiff_t{x / 8} * 16, 16,
                        static_cast<float>(own) / 200);
        }
    }
    return cues;
}

/// A model of the given grain, whose cost weighs every term alike.
inline Model plain_model(const std::string& grain) {
    const auto row = [](int count, int step) {
        std::string text;
        for (int index = 0; index < count; ++index) text += std::to_string(index * step) + " ";
        return text;
    };
    Model::Metadata entries{{"format", "1"},
                            {"name", "plain"},
                            {"strides", "1 2 8"},
                            {"tile.longest", "1280"},
                            {"tile.overlap", "192"},
                            {"grain", grain},
                            {"gated.end_share", "0"},
                            {"gated.corner_share", "0"},
                            {"gated.default_level", "0.5"},
                            {"gated.knots", row(25, 1)},
                            {"gated.hidden_biases", row(GatedCost::hidden_count, 0)}};
    for (const std::string name : GatedCost::feature_names) {
        entries["gated.feature." + name] = row(GatedCost::hidden_count, 0);
    }
    for (const std::string name : GatedCost::term_names) {
        entries["gated.term." + name] = row(1 + GatedCost::hidden_count, 0);
    }
    Model::Metadata prefixed;
    for (const auto& [key, text] : entries) prefixed["leffort." + key] = text;
    return Model(prefixed);
}

}  // namespace leffort::testing
