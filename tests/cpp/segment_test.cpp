#include <doctest/doctest.h>

#include <future>
#include <set>

#include "leffort/archive.hpp"
#include "leffort/cut_out.hpp"
#include "leffort/polygons.hpp"
#include "leffort/regions.hpp"
#include "leffort/selection.hpp"
#include "leffort/superpixels.hpp"
#include "leffort/ucm.hpp"
#include "scenery.hpp"
#include "support/runs.hpp"

using namespace leffort;
using namespace leffort::testing;

namespace {

/// Uses every operation, so that the sanitizers see them all.
void check_cuts(const Hierarchy& tree, RgbView image, Random& random) {
    const auto inside =
        static_cast<int>(std::int64_t{tree.width()} * tree.height() - tree.atom_areas()[0]);
    const int fine_count =
        between(random, tree.island_count(), std::min(inside, tree.atom_count() + 200));
    const Labels fine = tree.cut_to_count(fine_count),
                 coarse = tree.cut_to_count(between(random, tree.island_count(), fine_count));
    std::set<std::pair<int, int>> pairs;
    for (std::size_t pixel = 0; pixel < fine.size(); ++pixel) {
        if (fine.data()[pixel] != 0) pairs.emplace(fine.data()[pixel], coarse.data()[pixel]);
    }
    CHECK(pairs.size() == fine_count);
    CHECK(polygons(fine.view(), between(random, 0, 3)).size() == fine_count);  // One piece each.
    CHECK(coco_counts(fine.view()).size() == fine_count);
    CHECK(measure_regions(fine.view(), image).size() == fine_count);
    CHECK(measure_borders(tree, fine.view()).size() >= fine_count - tree.island_count());
    CHECK(ucm(tree).width() == 2 * tree.width() + 1);
    CHECK(tree.cut_at_level(0.1, 30).size() == fine.size());

    const Point click{between(random, 0, tree.width() - 1), between(random, 0, tree.height() - 1)};
    const bool has_region = fine.row(click.y)[click.x] != 0;
    CHECK(select(tree, {click}).row(click.y)[click.x] == static_cast<int>(has_region));
    const Box box{click.x - 9, click.y - 9, click.x + 5, click.y + 20};
    const Mask boxed = select_object(tree, {{}, {click}, box});
    CHECK(boxed.row(click.y)[click.x] == 0);
    CHECK(cut_out(boxed.view(), image).size() == 4 * fine.size());
    CHECK(regions_at(tree, click).empty() != has_region);
    CHECK(to_bytes(from_bytes(to_bytes(tree))) == to_bytes(tree));
}

}  // namespace

TEST_CASE("cuts are exact, connected and nested for any size, source, mask and working size") {
    Random random(3);
    for (int trial = 0; trial < 60; ++trial) {
        CAPTURE(trial);
        const int limit = trial % 4 == 0 ? 6 : 200, width = between(random, 1, limit),
                  height = between(random, 1, limit);
        const RgbImage image = discs(width, height, trial % 3 * 20, random),
                       blots = discs(width, height, trial % 5 == 0, random);
        Grid<std::uint8_t> mask(width, height);
        for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
            mask.data()[pixel] = pixel == 0 || blots.data()[3 * pixel] % 3 != 1;
        }
        Options options;
        options.preset = static_cast<Preset>(between(random, 0, 2));
        if (between(random, 0, 1) == 1) options.mask = mask.view();
        if (between(random, 0, 1) == 1) options.working_megapixels = 0.01;
        if (trial % 7 == 0)
            options.opaque = GridView<std::uint8_t>{blots.data(), width, height, width};
        const RgbView view = rgb_view(image);
        check_cuts(segment(view, contrast_detector, options), view, random);
        check_cuts(segment(view, contrast_detector(view).boundary.view(), options), view, random);
        if (options.preset != Preset::fast) continue;
        check_cuts(segment(view, options), view, random);
        check_cuts(segment(view, contrast_detector, plain_model("fine"), options), view, random);
    }
}

TEST_CASE("a coarse grain gives exact, connected and nested cuts, shrunk or not") {
    Random random(12);
    for (int trial = 0; trial < 8; ++trial) {
        CAPTURE(trial);
        const int width = trial == 0 ? 1 : between(random, 3, 400), height = 60'000 / width;
        const RgbImage image = discs(width, height, trial % 3 * 20, random);
        Grid<std::uint8_t> mask(width, height);
        for (int y = 0; y < height; ++y) std::fill_n(mask.row(y), width, y % 50 != 7);
        Options options;
        if (trial % 2 == 1) options.mask = mask.view();
        if (trial > 5) options.working_megapixels = 0.01;
        const RgbView view = rgb_view(image);
        check_cuts(segment(view, contrast_detector, plain_model("coarse"), options), view, random);
    }
}

TEST_CASE("superpixels are exact and connected for any size, count and mask") {
    Random random(11);
    for (int trial = 0; trial < 30; ++trial) {
        CAPTURE(trial);
        const int width = between(random, 1, trial % 4 == 0 ? 5 : 300),
                  height = between(random, 2, 60);
        const RgbImage image = discs(width, height, trial % 3 * 20, random);
        Grid<std::uint8_t> mask(width, height);
        for (int y = 0; y < height; ++y) std::fill_n(mask.row(y), width, y > 0);
        SuperpixelOptions options;
        if (trial % 2 == 0) options.mask = mask.view();
        const int count = between(random, 1, std::min(500, width * (height - 1)));
        const RunImage regions = to_runs(superpixels(rgb_view(image), count, options).view());
        RunImage pieces = regions;
        separate_pieces(pieces);
        CHECK(regions.label_count == count);
        CHECK(pieces.label_count == count);
    }
}

TEST_CASE("threads: the result depends on neither their number nor other calls") {
    Random random(4);
    const RgbImage image = discs(900, 700, 6, random);
    const auto run = [&](int threads) {
        Options options;
        options.threads = threads;
        return to_bytes(segment(rgb_view(image), contrast_detector, options));
    };
    auto two = std::async(std::launch::async, run, 2),
         five = std::async(std::launch::async, run, 5);
    const std::string serial = run(1);
    CHECK((two.get() == serial));
    CHECK((five.get() == serial));
}

TEST_CASE("threads: throwing from the poll abandons the call at any point") {
    Random random(5);
    const RgbImage image = discs(700, 500, 6, random);
    int polls = 0, fatal = 0;
    Options options;
    options.threads = 3;
    options.poll = [&] {
        if (++polls == fatal) throw std::runtime_error("stop");
    };
    for (const int chosen : {1, 2, 5, 9}) {
        polls = 0;
        fatal = chosen;
        CHECK_THROWS_AS((void)segment(rgb_view(image), options), std::runtime_error);
    }
}

TEST_CASE("a detector sees a long image in tiles") {
    Random random(6);
    const RgbImage image = discs(5400, 40, 0, random);
    Options options;
    options.working_megapixels = 1;
    int tiles = 0;
    const Hierarchy tree = segment(
        rgb_view(image), [&](RgbView tile) { return ++tiles, contrast_detector(tile); }, options);
    CHECK(tiles > 1);
    check_cuts(tree, rgb_view(image), random);
}

TEST_CASE("bad input throws std::invalid_argument") {
    Random random(7);
    const RgbImage image = discs(20, 10, 5, random);
    const RgbView view = rgb_view(image);
    CHECK_THROWS_AS((void)segment(RgbView()), std::invalid_argument);
    CHECK_THROWS_AS((void)segment(RgbView::rgb(image.data(), 20'000, 20'000, 0)),
                    std::invalid_argument);
    CHECK_THROWS_AS((void)segment(view, BoundaryDetector()), std::invalid_argument);
    CHECK_THROWS_AS(
        (void)segment(view, [](RgbView tile) { return contrast_detector(tile.crop(0, 0, 5, 5)); }),
        std::invalid_argument);
    CHECK_THROWS_AS((void)segment(view).cut_to_count(201), std::invalid_argument);
}
