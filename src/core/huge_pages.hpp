// Asks for large pages under an array that is about to be filled. With small ones, page faults and
// TLB misses take much of the time that a large file takes to read.
#pragma once

#include <sys/mman.h>
#include <cstddef>
#include <cstdint>

namespace vyre::detail {

/// As `array.reserve(count)`. The system is free to ignore the advice.
template <class Array>
void reserve_huge(Array& array, std::size_t count) {
  array.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20U;
  const std::size_t bytes = count * sizeof(*array.data());
  if (bytes < 2 * page) return;
  char* const first = reinterpret_cast<char*>(array.data());
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(first) % page;
  madvise(first + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace vyre::detail
