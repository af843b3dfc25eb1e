#pragma once

#include "cues/color.hpp"

namespace leffort {

/// Where flat colours meet in sharp steps, as in drawings and screenshots. There the pixels say
/// exactly where a boundary is, so they overrule the network.
class StepZones {
public:
    /// Cracks with at least this Lab difference in some channel are steps.
    static constexpr int step = 8;
    static constexpr int block = 4;

    /// No zones at all.
    StepZones() = default;
    StepZones(const LabImage& lab, const Workers& workers);

    [[nodiscard]] bool empty() const { return blocks_.empty(); }
    [[nodiscard]] bool hold(int x, int y) const {
        return !empty() && blocks_.row(y / block)[x / block] != 0;
    }

private:
    Grid<std::uint8_t> blocks_;
};

}  // namespace leffort
