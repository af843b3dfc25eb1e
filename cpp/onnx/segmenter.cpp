#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <array>
#include <string>

#include "leffort/onnx.hpp"
#include "support/checks.hpp"

namespace leffort::onnx {

// CMake generates these from fast.onnx.
extern const unsigned char fast_model[];
extern const std::size_t fast_model_size;

namespace {

Ort::SessionOptions session_options(int threads) {
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(thread_count(threads));
    // A brief spin between layers beats sleeping, but a long one starves busy machines.
    constexpr bool can_limit_spin = ORT_API_VERSION >= 26;
    options.AddConfigEntry("session.intra_op.allow_spinning", can_limit_spin ? "1" : "0");
    options.AddConfigEntry("session.intra_op.spin_duration_us", "150");
    options.AddConfigEntry("session.force_spinning_stop", "1");
    return options;
}

/// Until it has freed one large block, glibc returns each photo's scratch memory to the kernel,
/// and faulting it in again costs a twentieth of the call.
void warm_the_heap() {
    void* volatile block = ::operator new (std::size_t{8} << 20U);
    ::operator delete(block);
}

Grid<float> to_grid(const Ort::Value& tensor) {
    const std::vector<std::int64_t> shape = tensor.GetTensorTypeAndShapeInfo().GetShape();
    Grid<float> grid(static_cast<int>(shape.at(1)), static_cast<int>(shape.at(0)),
                     shape.size() > 2 ? static_cast<int>(shape[2]) : 1);
    std::copy_n(tensor.GetTensorData<float>(), grid.size(), grid.data());
    return grid;
}

}  // namespace

struct Segmenter::Network {
    template <class... Source>
    explicit Network(int threads, const Source&... source)
        : session(environment, source..., session_options(threads)) {
        const std::string name = session.GetModelMetadata()
                                     .GetGraphNameAllocated(Ort::AllocatorWithDefaultOptions())
                                     .get();
        if (name != "leffort-fast" && name != "leffort-best") {
            refuse("the model is not one of leffort's; pass your own as a BoundaryDetector");
        }
        defaults.preset = name == "leffort-best" ? Preset::best : Preset::fast;
        defaults.threads = threads;
        warm_the_heap();
    }

    BoundaryCues detect(RgbView tile) {
        const std::array<std::int64_t, 3> shape{tile.height, tile.width, 3};
        Ort::Value input = Ort::Value::CreateTensor<std::uint8_t>(
            Ort::AllocatorWithDefaultOptions(), shape.data(), shape.size());
        auto* samples = input.GetTensorMutableData<std::uint8_t>();
        for (int y = 0; y < tile.height; ++y) {
            samples = std::copy_n(tile.at(0, y), 3 * tile.width, samples);
        }
        const std::array input_names{"image"};
        const std::array output_names{"boundary", "support", "embedding"};
        const auto outputs = session.Run(Ort::RunOptions(), input_names.data(), &input, 1,
                                         output_names.data(), output_names.size());
        BoundaryCues cues;
        cues.boundary = to_grid(outputs[0]);
        cues.support = to_grid(outputs[1]);
        cues.embedding = to_grid(outputs[2]);
        return cues;
    }

    Ort::Env environment{ORT_LOGGING_LEVEL_FATAL, "leffort"};
    Ort::Session session;
    Options defaults;
};

Segmenter::Segmenter(int threads)
    : network_(std::make_shared<Network>(threads, &fast_model[0], fast_model_size)) {}

Segmenter::Segmenter(const std::filesystem::path& model, int threads)
    : network_(std::make_shared<Network>(threads, model.c_str())) {}

Hierarchy Segmenter::segment(RgbView image, const Options& options) const {
    if ((options.preset == Preset::best) != (network_->defaults.preset == Preset::best)) {
        refuse("the best preset and the model from `leffort model best` work only with each other");
    }
    return leffort::segment(
        image, [&](RgbView tile) { return network_->detect(tile); }, options);
}

Hierarchy Segmenter::segment(RgbView image) const { return segment(image, network_->defaults); }

}  // namespace leffort::onnx
