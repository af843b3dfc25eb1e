#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace leffort {

/// The CRC-32 of zlib and PNG.
inline std::uint32_t crc32(std::string_view bytes) {
    static constexpr auto table = [] {
        std::array<std::uint32_t, 256> remainders{};
        for (std::uint32_t byte = 0; byte < 256; ++byte) {
            std::uint32_t value = byte;
            for (int bit = 0; bit < 8; ++bit) value = value >> 1U ^ (value & 1U) * 0xedb88320U;
            remainders[byte] = value;
        }
        return remainders;
    }();
    std::uint32_t sum = ~0U;
    for (const char byte : bytes) {
        sum = sum >> 8U ^ table[(sum ^ static_cast<std::uint8_t>(byte)) & 0xffU];
    }
    return ~sum;
}

}  // namespace leffort
