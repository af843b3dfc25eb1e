#include <algorithm>
#include <functional>
#include <sstream>
#include <string_view>
#include <vector>

#include "fitted/contents.hpp"
#include "support/checks.hpp"

namespace leffort {
namespace {

constexpr std::string_view prefix = "leffort.";
constexpr float largest_weight = 1000;  // Keeps every sum in the cost finite.

/// Hands out each of leffort's entries once, so that any left over can be refused.
class Entries {
public:
    explicit Entries(const Model::Metadata& metadata) {
        for (const auto& [key, text] : metadata) {
            if (key.rfind(prefix, 0) == 0) left_.emplace(key.substr(prefix.size()), text);
        }
    }

    [[nodiscard]] bool has(const std::string& key) const { return left_.count(key) != 0; }

    std::string text(const std::string& key) {
        if (!has(key)) refuse("the model lacks the entry ", prefix, key);
        return std::move(left_.extract(key).mapped());
    }

    template <class Number>
    std::vector<Number> numbers(const std::string& key, std::size_t count, Number low,
                                Number high) {
        std::istringstream stream(text(key));
        stream.imbue(std::locale::classic());
        std::vector<Number> values(count);
        const bool sound = std::all_of(values.begin(), values.end(), [&](Number& value) {
            return stream >> value && value >= low && value <= high;
        });
        if (std::string rest; !sound || stream >> rest) {
            refuse("the model's ", prefix, key, " must hold ", count, " number(s) in ", low, "..",
                   high);
        }
        return values;
    }

    float number(const std::string& key, float low, float high) {
        return numbers(key, 1, low, high)[0];
    }

    template <std::size_t count>
    void fill(const std::string& key, std::array<float, count>& target) {
        const auto values = numbers(key, count, -largest_weight, largest_weight);
        std::copy(values.begin(), values.end(), target.begin());
    }

    void check_all_used() const {
        if (left_.empty()) return;
        refuse("the model has the unknown entry ", prefix, left_.begin()->first,
               "; it may need a newer leffort");
    }

private:
    Model::Metadata left_;
};

DetectorLayout read_layout(Entries& entries) {
    const std::string with_cells = "1 " + std::to_string(BoundaryCues::support_stride) + " " +
                                   std::to_string(BoundaryCues::embedding_stride);
    const std::string strides = entries.text("strides");
    if (strides != "1" && strides != with_cells) {
        refuse("the model's ", prefix, "strides must be \"1\" or \"", with_cells, "\"");
    }
    const int longest = entries.numbers("tile.longest", 1, 128, 8192)[0];
    const int overlap = entries.numbers("tile.overlap", 1, 32, longest / 2)[0];
    if (longest % 32 != 0 || overlap % 32 != 0) {
        refuse("the model's tile sizes must be multiples of 32");
    }
    return {strides == with_cells, longest, overlap};
}

fitted::Atoms read_atoms(Entries& entries) {
    if (!entries.has("grain")) return fitted::Atoms::watershed;
    const std::string grain = entries.text("grain");
    if (grain != "fine" && grain != "coarse") {
        refuse("the model's ", prefix, "grain must be \"fine\" or \"coarse\"");
    }
    return grain == "fine" ? fitted::Atoms::fine : fitted::Atoms::coarse;
}

Calibration read_calibration(Entries& entries, const std::string& cost) {
    Calibration calibration{entries.number(cost + ".default_level", 0, 1), {}};
    auto& knots = calibration.knots;
    entries.fill(cost + ".knots", knots);
    if (std::adjacent_find(knots.begin(), knots.end(), std::greater_equal<>()) != knots.end()) {
        refuse("the model's ", prefix, cost, ".knots must rise");
    }
    return calibration;
}

GatedCost::Weights read_gated(Entries& entries) {
    GatedCost::Weights weights{};
    weights.end_share = entries.number("gated.end_share", 0, 1);
    weights.corner_share = entries.number("gated.corner_share", 0, 1);
    entries.fill("gated.hidden_biases", weights.hidden_biases);
    for (int feature = 0; feature < GatedCost::feature_count; ++feature) {
        entries.fill(std::string("gated.feature.") + GatedCost::feature_names.at(feature),
                     weights.by_feature.at(feature));
    }
    for (int term = 0; term < GatedCost::term_count; ++term) {
        std::array<float, 1 + GatedCost::hidden_count> column{};
        entries.fill(std::string("gated.term.") + GatedCost::term_names.at(term), column);
        weights.term_biases.at(term) = column[0];
        for (int unit = 0; unit < GatedCost::hidden_count; ++unit) {
            weights.by_unit.at(unit).at(term) = column.at(1 + unit);
        }
    }
    return weights;
}

PaperEffort::Weights read_paper(Entries& entries) {
    const auto share = [&](const std::string& name) {
        return entries.number("paper." + name, 0, 1);
    };
    return {share("color_entropy"),
            share("texture_entropy"),
            share("contrast"),
            share("end_share"),
            share("corner_share"),
            share("flank_discount"),
            entries.number("paper.speck_area", 0, largest_weight)};
}

}  // namespace

Model::Model(const Metadata& metadata) {
    Entries entries(metadata);
    if (!entries.has("format")) {
        refuse(
            "the network has no leffort metadata, so no cost was fitted to it; pass its map as "
            "your own boundaries, or make the file again if it is from leffort 0.1.0");
    }
    if (const std::string format = entries.text("format"); format != "1") {
        refuse("the model has the format ", format, ", which needs a newer leffort");
    }
    Contents contents{entries.text("name"),
                      read_layout(entries),
                      {read_gated(entries), read_calibration(entries, "gated")},
                      std::nullopt,
                      read_atoms(entries)};
    if (entries.has("paper.knots")) {
        contents.paper = {read_paper(entries), read_calibration(entries, "paper")};
    }
    entries.check_all_used();
    contents_ = std::make_shared<const Contents>(std::move(contents));
}

const std::string& Model::name() const { return contents_->name; }

void Model::Contents::check_serves(Preset preset) const {
    if (preset == Preset::best && name != "best") {
        refuse("the best preset needs the model from `leffort model best`, not ", name);
    }
    if (preset == Preset::draft && name != "draft") {
        refuse("the draft preset needs its own model, not ", name);
    }
}

const fitted::Constants<PaperEffort>& Model::Contents::paper_constants() const {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the compiled model has them.
    return paper ? *paper : fitted::callers_map().contents().paper.value();
}

}  // namespace leffort
