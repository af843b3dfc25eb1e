#pragma once

#include <bitset>
#include <cstdint>  // Defines __GLIBC__.

// Compiles a plain loop for AVX2, and with a recent GCC for AVX-512, as well as the baseline; the
// loader picks one. None uses fused multiply-add or reorders sums, so all give the same bits. A
// cloned function must not throw.
// LEFFORT_NARROW_CLONES stops at AVX2, for loops too short to fill wider vectors.
#if !defined(__x86_64__) || !defined(__GLIBC__) || defined(LEFFORT_BASELINE_ONLY)
#define LEFFORT_NARROW_CLONES
#define LEFFORT_CLONES
#elif defined(__clang__) || __GNUC__ < 12  // Clang refuses to combine clones with `flatten`.
#define LEFFORT_NARROW_CLONES __attribute__((target_clones("avx2", "default")))
#define LEFFORT_CLONES LEFFORT_NARROW_CLONES
#else
#define LEFFORT_NARROW_CLONES __attribute__((target_clones("avx2", "default"), flatten))
#define LEFFORT_CLONES __attribute__((target_clones("arch=x86-64-v4", "avx2", "default"), flatten))
#define LEFFORT_HAS_WIDE_CLONES
#endif

namespace leffort {

/// Whether LEFFORT_CLONES runs on AVX-512, whose registers hold four times as much as AVX2's.
inline bool has_wide_vectors() {
#if defined(LEFFORT_HAS_WIDE_CLONES)
    return __builtin_cpu_supports("x86-64-v4") != 0;
#else
    return false;
#endif
}

inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
    __asm__ volatile("");  // GCC otherwise drops a function that only prefetches.
#endif
}

/// `bits` is not zero.
inline int lowest_set_bit(std::uint64_t bits) {
#if defined(__GNUC__)
    return __builtin_ctzll(bits);
#else
    int index = 0;
    while ((bits >> index & 1U) == 0) ++index;
    return index;
#endif
}

inline int count_bits(std::uint64_t bits) {
    return static_cast<int>(std::bitset<64>(bits).count());
}

}  // namespace leffort
