#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "fitted/contents.hpp"
#include "fitted/runtime.hpp"
#include "leffort/onnx.hpp"
#include "support/checks.hpp"

namespace leffort::onnx {

// CMake generates these from the model files.
extern const unsigned char fast_model[];
extern const std::size_t fast_model_size;
extern const unsigned char draft_model[];
extern const std::size_t draft_model_size;

namespace {

bool switch_telemetry_off() noexcept {
    // NOLINTBEGIN(concurrency-mt-unsafe): it first runs as the library loads.
    if (std::getenv(runtime::telemetry_switch) != nullptr) return false;
#if defined(_WIN32)
    return _putenv_s(runtime::telemetry_switch, "1") == 0;
#else
    return setenv(runtime::telemetry_switch, "1", 0) == 0;
#endif
    // NOLINTEND(concurrency-mt-unsafe)
}
// Changing the environment is safe only before the program has threads.
[[maybe_unused]] const bool switched_on_loading = switch_telemetry_off();

Ort::Env quiet_environment() {
    switch_telemetry_off();  // A global Segmenter may be made before the constant above.
    return {ORT_LOGGING_LEVEL_FATAL, "leffort"};
}

Ort::SessionOptions session_options(int threads) {
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(thread_count(threads));
    for (const auto& [key, value] : runtime::session_settings(ORT_API_VERSION)) {
        options.AddConfigEntry(key.c_str(), value.c_str());
    }
    return options;
}

Model read_model(const Ort::Session& session) {
    Ort::AllocatorWithDefaultOptions allocator;
    const Ort::ModelMetadata stored = session.GetModelMetadata();
    Model::Metadata metadata;
    for (const auto& key : stored.GetCustomMetadataMapKeysAllocated(allocator)) {
        metadata[key.get()] = stored.LookupCustomMetadataMapAllocated(key.get(), allocator).get();
    }
    return Model(metadata);
}

Grid<float> to_grid(const Ort::Value& tensor) {
    const auto info = tensor.GetTensorTypeAndShapeInfo();
    const std::vector<std::int64_t> shape = info.GetShape();
    if (info.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT || shape.size() < 2 ||
        shape.size() > 3) {
        refuse("a network's output must be floats in two or three dimensions");
    }
    Grid<float> grid(static_cast<int>(shape[1]), static_cast<int>(shape[0]),
                     shape.size() > 2 ? static_cast<int>(shape[2]) : 1);
    std::copy_n(tensor.GetTensorData<float>(), grid.size(), grid.data());
    return grid;
}

}  // namespace

struct Segmenter::Network {
    template <class... Source>
    explicit Network(int threads, const Source&... source)
        : session(environment, source..., session_options(threads)), model(read_model(session)) {
        defaults.threads = threads;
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
        const bool has_embedding = model.contents().layout.has_embedding;
        const auto outputs =
            session.Run(Ort::RunOptions(), input_names.data(), &input, 1, output_names.data(),
                        has_embedding ? output_names.size() : 1);
        BoundaryCues cues;
        cues.boundary = to_grid(outputs[0]);
        if (!has_embedding) return cues;
        cues.support = to_grid(outputs[1]);
        cues.embedding = to_grid(outputs[2]);
        return cues;
    }

    Ort::Env environment = quiet_environment();
    Ort::Session session;
    Model model;
    Options defaults;
};

Segmenter::Segmenter(int threads) : Segmenter(Preset::fast, threads) {}

Segmenter::Segmenter(Preset preset, int threads)
    : network_(preset == Preset::draft
                   ? std::make_shared<Network>(threads, &draft_model[0], draft_model_size)
                   : std::make_shared<Network>(threads, &fast_model[0], fast_model_size)) {
    network_->model.contents().check_serves(preset);
    network_->defaults.preset = preset;
}

Segmenter::Segmenter(const std::filesystem::path& model, int threads)
    : network_(std::make_shared<Network>(threads, model.c_str())) {}

Hierarchy Segmenter::segment(RgbView image, const Options& options) const {
    return leffort::segment(
        image, [&](RgbView tile) { return network_->detect(tile); }, network_->model, options);
}

Hierarchy Segmenter::segment(RgbView image) const { return segment(image, network_->defaults); }

Labels Segmenter::superpixels(RgbView image, int count, const SuperpixelOptions& options) const {
    return leffort::superpixels(
        image, count, [&](RgbView tile) { return network_->detect(tile); }, network_->model,
        options);
}

Labels Segmenter::superpixels(RgbView image, int count) const {
    return superpixels(image, count, {network_->defaults});
}

}  // namespace leffort::onnx
