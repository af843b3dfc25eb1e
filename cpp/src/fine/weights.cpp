#include "fine/weights.hpp"

#include "support/fast_math.hpp"

namespace leffort {
namespace {

// What `python -m training.fine` found for the two sizes.
constexpr float small_pixels = 160'000, large_pixels = 2'500'000;
constexpr FineWeights small{
    {1.31F, 0.399F, 4.6F, 0.388F, 0.153F, 1.0F, 0.0F, 0.994F, 1.52F, 16.0F, 1.0F},
    {46.9F, 92.6F, 0.0F, 290.0F, 0.0F, 3220.0F, 935.0F, 0.5F, 23.3F, 4.97F, 0.0F, 14.1F, 0.0893F},
    100.0F,
    0.01F};
constexpr FineWeights large{
    {7.77F, 0.55F, 20.0F, 1.5F, 2.0F, 0.0F, 0.0F, 4.0F, 4.06F, 32.0F, 26.0F},
    {20.0F, 45.7F, 3.58F, 36.3F, 0.0769F, 1490.0F, 2070.0F, 1.85F, 2.07F, 3.86F, 0.0F, 0.133F,
     0.00252F},
    17.3F,
    14.0F};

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
