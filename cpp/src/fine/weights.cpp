#include "fine/weights.hpp"

#include "support/fast_math.hpp"

namespace leffort {
namespace {

// What `python -m training.fine` found for the two sizes.
constexpr float small_pixels = 160'000, large_pixels = 2'500'000;
constexpr FineWeights small{
    {1.31F, 0.399F, 4.6F, 0.388F, 0.153F, 1.0F, 0.0F, 0.994F, 1.52F, 16.0F},
    {46.9F, 92.6F, 0.0F, 290.0F, 0.0F, 3220.0F, 935.0F, 23.3F, 4.97F, 0.0F, 14.1F, 0.0893F},
    100.0F,
    0.01F};
constexpr FineWeights large{
    {4.2F, 0.754F, 20.0F, 1.5F, 2.0F, 0.0F, 0.0F, 5.0F, 4.06F, 32.0F},
    {13.8F, 68.0F, 13.2F, 15.7F, 0.131F, 1270.0F, 1930.0F, 0.803F, 2.09F, 0.0F, 0.209F, 0.00818F},
    12.3F,
    36.9F};

}  // namespace

FineWeights fine_weights(std::int64_t pixels) {
    const float along = std::clamp(
        fast_log(static_cast<float>(pixels) / small_pixels) / fast_log(large_pixels / small_pixels),
        0.0F, 1.0F);
    using Values = std::array<float, sizeof(FineWeights) / sizeof(float)>;
    Values values = bit_cast<Values>(small);
    const Values last = bit_cast<Values>(large);
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] += along * (last[index] - values[index]);
    }
    FineWeights weights = bit_cast<FineWeights>(values);
    weights.settled *= along;  // The objects' own borders stay good for a while.
    return weights;
}

}  // namespace leffort
