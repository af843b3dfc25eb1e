#include "fine/fragments.hpp"

#include "merge/merger.hpp"
#include "support/union_find.hpp"

namespace leffort {
namespace {

std::vector<std::int32_t> fragments_by_atom(const Growth& growth) {
    UnionFind fragments(growth.atoms().label_count + 1);
    for (const Merge& merge : growth.merges()) fragments.unite(merge.first_atom, merge.second_atom);
    return fragments.numbered();
}

/// Each run takes the cell at its middle; few are much longer than a cell.
LEFFORT_CLONES void add_embedding(const RunImage& atoms, const std::int32_t* fragments,
                                  const Grid<float>& embedding,
                                  GraphFor<FragmentEffort>::Region* regions) {
    constexpr int stride = BoundaryCues::embedding_stride, size = BoundaryCues::embedding_size;
    const Run* run = atoms.runs.data();
    for (int y = 0; y < atoms.height; ++y) {
        const float* cells = embedding.row(y / stride);
        for (unsigned x = 0; x < static_cast<unsigned>(atoms.width); ++run) {
            const unsigned end_x = run->end - y * atoms.width;
            const float* __restrict cell = cells + std::size_t{(x + end_x) / 2 / stride} * size;
            float* __restrict sums = regions[fragments[run->label]].data.body.embedding.data();
            const auto length = static_cast<float>(end_x - x);
#pragma GCC unroll 1  // Unrolled, it would not be vectorised.
            for (int i = 0; i < size; ++i) sums[i] += length * cell[i];
            x = end_x;
        }
    }
}

/// The fragment at the middle of each cell of the looks.
Labels sample_fragments(const RunImage& atoms, const std::vector<std::int32_t>& by_atom) {
    constexpr int stride = Looks::sparse_stride;
    Labels cells(cells_covering(atoms.width, stride), cells_covering(atoms.height, stride));
    std::vector<std::int32_t> starts(cells.width() + 1);
    for (int y = 0; y < cells.height(); ++y) {
        const std::uint32_t start = middle_of(y, stride, atoms.height) * atoms.width;
        const Run* run = run_at(atoms.runs, start);
        // Each run marks the first cell whose middle is not before it; the last mark holds.
        std::fill(starts.begin(), starts.end(), -1);
        for (std::uint32_t x = 0; x < static_cast<std::uint32_t>(atoms.width); ++run) {
            starts[(x + stride / 2 - 1) / stride] = by_atom[run->label];
            x = run->end - start;
        }
        std::int32_t fragment = 0;
        for (int x = 0; x < cells.width(); ++x) {
            cells.row(y)[x] = fragment = starts[x] < 0 ? fragment : starts[x];
        }
    }
    return cells;
}

void count_words(const Labels& cells, const Looks& looks, Fragments& fragments) {
    std::vector<std::int32_t> counts(fragments.graph.regions.size());
    for (std::size_t cell = 0; cell < cells.size(); ++cell) ++counts[cells.data()[cell]];
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        const std::int32_t fragment = cells.data()[cell];
        fragments.histograms.add(fragments.graph.regions[fragment].data.words, counts[fragment],
                                 looks.color_words.data() + cell, looks.texture_words.data() + cell,
                                 1);
    }
}

}  // namespace

Fragments::Fragments(Growth& growth, const Looks& looks, const BoundaryCues& detected)
    : by_atom(fragments_by_atom(growth)),
      pixels(detected.boundary.size()),
      graph(by_atom.size() - growth.merges().size()),
      histograms(graph.regions.size()) {
    PatchGraph& patches = growth.graph();
    for (const std::int32_t index : patches.live_borders()) {
        const auto& border = patches.borders[index];
        for (const std::int32_t patch : border.regions) {
            GatedCost::Body& body = graph.regions[by_atom[patch]].data.body;
            if (body.area == 0) body = FragmentEffort::body_of(patches.regions[patch].data);
        }
        const std::int32_t first = by_atom[border.regions[0]], second = by_atom[border.regions[1]];
        graph.add_border(first, second, border.data);
        FragmentEffort::introduce(graph.regions[first].data, graph.regions[second].data,
                                  border.data);
    }
    count_words(sample_fragments(growth.atoms(), by_atom), looks, *this);
    if (!detected.embedding.empty()) {
        add_embedding(growth.atoms(), by_atom.data(), detected.embedding, graph.regions.data());
    }
}

std::vector<Merge> Fragments::merge(const GatedCost::Weights& weights,
                                    const Calibration& calibration, const Workers& workers) {
    FragmentEffort effort(weights, pixels, std::move(histograms));
    std::vector<Merge> merges = merge_regions(graph, effort, workers);
    assign_levels(merges, calibration);
    return merges;
}

Growth grow_fragments(const Canvas& canvas, const BoundaryCues& detected,
                      const FineWeights& weights, const Workers& workers) {
    const Guide guide{strengths_for(canvas.photo, detected.boundary.view()),
                      {},
                      as_bytes(detected.support.view())};
    Growth growth(canvas, guide, weights, false, workers);
    growth.merge_details(weights.fragment_level);
    return growth;
}

Merged sketch_tree(Growth growth, const Cues& cues, const GatedCost::Weights& weights,
                   const Calibration& calibration, const Workers& workers) {
    Fragments fragments(growth, cues, cues.detected);
    return {relabel(growth.atoms(), fragments.by_atom),
            fragments.merge(weights, calibration, workers)};
}

Hierarchy whole_tree(Growth growth, const Cues& cues, const GatedCost::Weights& weights,
                     const Calibration& calibration, const Workers& workers) {
    Fragments fragments(growth, cues, cues.detected);
    const Objects objects(static_cast<int>(fragments.graph.regions.size()) - 1,
                          fragments.merge(weights, calibration, workers));
    auto& patches = growth.graph().regions;
    for (std::size_t atom = 0; atom < patches.size(); ++atom) {
        Patch& patch = patches[atom].data;
        patch.vote = {objects.by_atom()[fragments.by_atom[atom]], patch.area};
    }
    return std::move(growth).finish(objects, calibration);
}

}  // namespace leffort
