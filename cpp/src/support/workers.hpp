#pragma once

#include <functional>

namespace leffort {

/// The threads of one call, and its way of being interrupted. No thread outlives a loop, which
/// keeps the library safe across fork().
class Workers {
public:
    explicit Workers(int threads = 1, std::function<void()> poll = {})
        : threads_(threads), poll_(std::move(poll)) {}

    /// Only for the thread that made the call.
    void poll() const {
        if (poll_) poll_();
    }
    /// Runs `job(0)` to `job(count - 1)` in any order, and rethrows a failure once all have
    /// stopped.
    void for_each(int count, const std::function<void(int)>& job) const;
    /// Runs `job(first, last)` over bands that together cover the rows of an image.
    void for_rows(int width, int height, const std::function<void(int, int)>& job) const;
    /// Runs two unlike jobs side by side. Each gets workers that it may poll.
    void both(const std::function<void(const Workers&)>& own,
              const std::function<void(const Workers&)>& other) const;

private:
    int threads_;
    std::function<void()> poll_;
};

}  // namespace leffort
