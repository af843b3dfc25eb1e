// Times each stage, and the table merger against the naive one, on PPM files. Beside each lies
// FILE.maps: the network's three outputs as raw floats.
#include "../cpp/examples/netpbm.hpp"
#include "../tests/cpp/naive_merger.hpp"
#include "atoms/watershed.hpp"
#include "fine/fragments.hpp"
#include "fine/refine.hpp"
#include "photo.hpp"
#include "pipeline.hpp"
#include "stopwatch.hpp"

using namespace leffort;

namespace {

BoundaryCues read_maps(const std::string& path, int width, int height) {
    BoundaryCues maps{{width, height},
                      {(width + 1) / 2, (height + 1) / 2},
                      {(width + 7) / 8, (height + 7) / 8, BoundaryCues::embedding_size}};
    std::ifstream file(path, std::ios::binary);
    for (Grid<float>* grid : {&maps.boundary, &maps.support, &maps.embedding}) {
        file.read(reinterpret_cast<char*>(grid->data()),
                  static_cast<std::streamsize>(grid->size() * sizeof(float)));
    }
    if (!file) throw std::runtime_error("cannot read " + path);
    return maps;
}

struct CountingEffort : PaperEffort {
    using PaperEffort::PaperEffort;
    std::size_t prices = 0;

    float cost(const Region& a, const Region& b, const Border& border) {
        ++prices;
        return PaperEffort::cost(a, b, border);
    }
};

void race_mergers(const Cues& cues) {
    const RunImage pixels = pixel_atoms(cues.width(), cues.height());
    for (const bool naive : {false, true}) {
        CountingEffort effort(cues, pixels.label_count,
                              fitted::callers_map().contents().paper_constants().weights);
        auto graph = timed("pixel graph", [&] { return build_graph(pixels, effort, Workers()); });
        timed(naive ? "naive" : "table", [&] {
            return naive ? testing::merge_naively(graph, effort)
                         : merge_regions(graph, effort, Workers(), {PaperEffort::precision_bits});
        });
        std::cout << (naive ? "naive" : "table") << " updates\t"
                  << effort.prices - graph.borders.size() << '\n';
    }
}

Cues time_stages(const std::string& path) {
    const RgbImage image = read_netpbm(path, 3);
    const Workers workers;
    Cues cues;
    cues.detected = read_maps(path + ".maps", image.width(), image.height());
    const Photo photo = timed("stage: exposure", [&] { return Photo(rgb_view(image), {}); });
    const RgbImage working = timed("stage: working copy", [&] {
        return shrink_photo(photo.canvas().photo, photo.object_size(), workers);
    });
    Looks& looks = cues;
    looks =
        timed("stage: looks", [&] { return find_looks(working, Looks::sparse_stride, workers); });
    Growth growth = timed("stage: fragments", [&] {
        return grow_fragments({rgb_view(working), {}, {}}, cues.detected, fragment_weights(),
                              workers);
    });
    const auto& fitted = fitted::callers_map().contents().gated;
    const Merged objects = timed("stage: objects", [&] {
        return sketch_tree(std::move(growth), cues, fitted.weights, fitted.calibration, workers);
    });
    timed("stage: full size", [&] {
        return refine(photo.canvas(),
                      {objects, fitted.calibration, cues.detected.boundary.view(), false},
                      fine_weights(photo.window().inside), workers);
    });
    looks = find_looks(working, 1, workers);
    return cues;
}

}  // namespace

int main(int count, char** paths) try {
    for (int index = 1; index < count; ++index) race_mergers(time_stages(paths[index]));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
