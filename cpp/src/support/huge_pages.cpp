#include "leffort/image.hpp"

#if defined(__linux__)
#include <sys/mman.h>
#endif

/// Faulting in small pages takes several times as long as painting a large cut.
void leffort::detail::prefer_huge_pages([[maybe_unused]] void* memory,
                                        [[maybe_unused]] std::size_t bytes) noexcept {
#if defined(MADV_HUGEPAGE)
    constexpr std::size_t huge_page = 1 << 21;
    if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, memory, bytes) != nullptr) {
        madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
    }
#endif
}
