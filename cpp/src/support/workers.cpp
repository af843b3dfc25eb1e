#include "support/workers.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "leffort/options.hpp"
#include "support/fast_math.hpp"

#if defined(__linux__)
#include <sched.h>
#endif

namespace leffort {
namespace {

struct Abandoned : std::exception {};

/// Sets a flag on the way out, so that helpers stop early when the calling thread throws.
struct RaiseOnExit {
    std::atomic<bool>& flag;
    ~RaiseOnExit() { flag = true; }
};

/// Where no thread can be started, the job runs when its result is asked for.
constexpr auto thread_if_possible = std::launch::async | std::launch::deferred;

}  // namespace

int thread_count(int requested) {
    if (requested < 0) {
        throw std::invalid_argument("threads must not be negative, but is " +
                                    std::to_string(requested));
    }
    int available = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) available = CPU_COUNT(&allowed);
#endif
    return requested == 0 ? available : std::min(requested, 256);
}

void Workers::for_each(int count, const std::function<void(int)>& job) const {
    std::atomic<int> next{0};
    std::atomic<bool> stop{false};
    const auto work = [&](const Workers& polled) {
        for (int index = next++; index < count && !stop; index = next++) {
            polled.poll();
            job(index);
        }
    };
    std::vector<std::future<void>> helpers;
    const RaiseOnExit guard{stop};
    for (int helper = 1; helper < std::min(threads_, count); ++helper) {
        helpers.push_back(std::async(thread_if_possible, work, Workers()));
    }
    work(*this);
    for (auto& helper : helpers) helper.get();
}

void Workers::for_rows(int width, int height, const std::function<void(int, int)>& job) const {
    constexpr int pixels_worth_a_thread = 1 << 18;
    const int band = cells_covering(pixels_worth_a_thread, width);
    for_each(cells_covering(height, band),
             [&](int index) { job(index * band, std::min(height, (index + 1) * band)); });
}

void Workers::both(const std::function<void(const Workers&)>& own,
                   const std::function<void(const Workers&)>& other) const {
    if (threads_ == 1) {
        other(*this);
        own(*this);
        return;
    }
    std::atomic<bool> stop{false};
    const Workers helpers(threads_ / 2, [&] {
        if (stop) throw Abandoned();
    });
    auto helper = std::async(thread_if_possible, other, helpers);
    const RaiseOnExit guard{stop};
    own(Workers(threads_ - threads_ / 2, poll_));
    while (helper.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) poll();
    helper.get();
}

}  // namespace leffort
