#include <cstdlib>
#include <stdexcept>

#include "leffort/archive.hpp"
#include "leffort/polygons.hpp"
#include "leffort/selection.hpp"
#include "leffort/ucm.hpp"
#include "tree/archive_checksum.hpp"

namespace {

void put(std::string& bytes, std::size_t place, std::uint64_t value, int size) {
    for (int byte = 0; byte < size; ++byte) {
        bytes[place + byte] = static_cast<char>(value >> 8 * byte);
    }
}

/// Whatever opens must then work without an exception.
void open_and_use(const std::string& bytes) {
    try {
        (void)leffort::from_bytes(bytes);
    } catch (const std::invalid_argument&) {
        return;
    }
    const leffort::Hierarchy tree = leffort::from_bytes(bytes);
    if (leffort::from_bytes(leffort::to_bytes(tree)).parents() != tree.parents()) std::abort();
    if (std::int64_t{tree.width()} * tree.height() > 10'000) return;
    (void)leffort::polygons(tree.cut_at_level(tree.default_level(), 3).view(), 1);
    (void)leffort::ucm(tree);
    (void)leffort::regions_at(tree, {0, 0});
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string bytes(data, data + size);
    open_and_use(bytes);
    if (size < 24) return 0;
    // Mending the length and the checksum lets mutations reach the parser.
    put(bytes, 12, size, 8);
    put(bytes, size - 4, leffort::crc32(std::string_view(bytes).substr(0, size - 4)), 4);
    open_and_use(bytes);
    return 0;
}
