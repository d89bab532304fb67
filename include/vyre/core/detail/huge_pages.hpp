// Asks for large pages under an array that is about to be filled. With small ones, page faults and
// TLB misses take much of the time that a large file takes to read.
#pragma once

#include <sys/mman.h>
#include <cstddef>
#include <cstdint>

namespace vyre::detail {

/// The system is free to ignore the advice.
inline void advise_huge([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20U;
  if (bytes < 2 * page) return;
  char* const first = static_cast<char*>(memory);
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(first) % page;
  madvise(first + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#endif
}

/// As `array.reserve(count)`, with that advice.
template <class Array>
void reserve_huge(Array& array, std::size_t count) {
  array.reserve(count);
  advise_huge(array.data(), count * sizeof(*array.data()));
}

}  // namespace vyre::detail
