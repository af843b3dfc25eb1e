#include "leffort/archive.hpp"

#include <doctest/doctest.h>

#include "scenery.hpp"
#include "tree/archive_checksum.hpp"

using namespace leffort;
using namespace leffort::testing;

TEST_CASE("the checksum is CRC-32") { CHECK(crc32("123456789") == 0xcbf43926U); }

TEST_CASE("every truncation and every altered byte is refused") {
    Random random(8);
    const RgbImage image = discs(24, 16, 10, random);
    const std::string bytes = to_bytes(segment(rgb_view(image)));
    for (std::size_t place = 0; place < bytes.size(); ++place) {
        std::string altered = bytes;
        altered[place] ^= 1;
        CHECK_THROWS_AS((void)from_bytes(altered), std::invalid_argument);
        CHECK_THROWS_WITH((void)from_bytes(bytes.substr(0, place)), doctest::Contains("truncated"));
    }
}

TEST_CASE("a well summed file must still be a hierarchy") {
    const RunImage row{3, 1, 3, {{1, 1}, {2, 2}, {3, 3}}};
    const auto reopened = [](const RunImage& atoms, const std::vector<Merge>& merges) {
        (void)from_bytes(to_bytes({atoms, merges, 0.5}));
    };
    CHECK_NOTHROW(reopened(row, {{1, 2, 1, 0.1F}, {2, 3, 2, 0.2F}}));
    CHECK_THROWS_WITH(reopened(row, {{1, 3, 1, 0.1F}, {2, 3, 2, 0.2F}}),
                      doctest::Contains("do not touch"));
    CHECK_THROWS_WITH(reopened(row, {{1, 2, 1, 0.1F}, {2, 1, 2, 0.2F}}),
                      doctest::Contains("itself"));
    CHECK_THROWS_WITH(reopened(row, {{1, 2, 1, 0.3F}, {2, 3, 2, 0.2F}}),
                      doctest::Contains("do not rise"));
    CHECK_THROWS_WITH(reopened(row, {{1, 2, 1, 0.1F}}), doctest::Contains("missing"));
    CHECK_THROWS_WITH(reopened({3, 1, 2, {{1, 1}, {2, 2}, {3, 1}}}, {{1, 2, 1, 0.1F}}),
                      doctest::Contains("not connected"));
}

TEST_CASE("files round-trip, and a bad path is a filesystem error") {
    Random random(9);
    const RgbImage image = discs(24, 16, 10, random);
    const Hierarchy tree = segment(rgb_view(image));
    const auto path = std::filesystem::temp_directory_path() /
                      ("leffort-test-" + std::to_string(std::random_device()()));
    save(tree, path);
    CHECK(load(path).parents() == tree.parents());
    std::filesystem::remove(path);
    CHECK_THROWS_AS((void)load(path), std::filesystem::filesystem_error);
    CHECK_THROWS_AS(save(tree, path / "below"), std::filesystem::filesystem_error);
}
