#pragma once

#include <chrono>
#include <iostream>

/// Runs the work once, prints its name and seconds, and passes on its result.
template <class Work>
auto timed(const char* name, Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    auto result = work();
    std::cout << name << '\t'
              << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
              << std::endl;
    return result;
}
