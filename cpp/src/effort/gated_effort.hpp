#pragma once

#include "effort/gated_cost.hpp"
#include "effort/shared_effort.hpp"

namespace leffort {

/// Measures what `GatedCost` needs from the cues of the working image.
class GatedEffort : public SharedEffort {
public:
    using Weights = GatedCost::Weights;

    struct Region : SharedEffort::Region {
        GatedCost::Body body;
    };
    struct Border : SharedEffort::Border {
        float length = 0;
        float support = 0;
        float squared_strength = 0;

        [[nodiscard]] GatedCost::Edge edge() const {
            return {length, strength, squared_strength, support, contrast};
        }
    };

    GatedEffort(const Cues& cues, std::size_t atom_count, const Weights& weights);

    void add_run(Region& region, std::int64_t final_area, int y, int x, int end_x);
    Border measure(const Chain& chain);
    static void introduce(Region& a, Region& b, const Border& border) {
        GatedCost::introduce(a.body, b.body, border.edge());
    }

    void unite(Region& kept, const Region& gone, const Border& between);
    void join(Border& kept, const Border& gone);

    [[nodiscard]] GatedCost::Evidence evidence(const Region& a, const Region& b,
                                               const Border& border) const;
    [[nodiscard]] float cost(const Region& a, const Region& b, const Border& border) const {
        return price_(evidence(a, b, border));
    }

private:
    GatedCost price_;
};

}  // namespace leffort
