#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "leffort/hierarchy.hpp"

namespace leffort {

struct Transcript;

/// Every region of a hierarchy, for walking it from the top. Atoms come first (label - 1), then the
/// merges, then made-up joins of a mask's islands, so the last node is the only root.
struct Nodes {
    struct Node {
        std::int32_t first_child = -1;  ///< -1 for an atom.
        std::int32_t second_child = -1;
        /// Its atoms are those whose own `start` lies in start..start + atoms.
        std::int32_t start = 0;
        std::int32_t atoms = 1;
        std::int32_t area = 0;
        float level = 0;
        Box box;
    };

    explicit Nodes(const Hierarchy& hierarchy);

    std::vector<Node> all;
    std::vector<std::int32_t> atom_starts;  ///< By label - 1.
    std::int32_t real_count;                ///< The nodes before the made-up ones.

    /// The last selection, to save work. Nobody waits for the lock, so a fork is safe.
    mutable std::shared_ptr<Transcript> transcript;
    mutable std::mutex transcript_lock;
};

}  // namespace leffort
