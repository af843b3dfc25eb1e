#include "topics.hpp"

PYBIND11_MODULE(_core, module) {
    using namespace leffort::bindings;
    bind_hierarchy(module);
    bind_model(module);
    bind_segment(module);
    bind_cuts(module);
    bind_pool(module);
    bind_exposure(module);
    bind_difficulty(module);
    bind_evaluation(module);
#if defined(LEFFORT_TRAINING)
    bind_fitting(module);
    bind_selector_fitting(module);
#endif
}
