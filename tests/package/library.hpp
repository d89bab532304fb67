// What each of the test's shared libraries offers, through its one exported function.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <test_backends.hpp>  // Written by vyre_name_test_backends.
#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>

namespace vyre::test {

using library_backend = VYRE_TEST_BACKENDS;

struct library {
  library_backend (*make_backend)();
  /// One step round the ring 0 -> 1 -> 2 -> 0. Every library has these kernels.
  buffer<std::uint32_t> (*step)(const library_backend&, span<const std::uint32_t> frontier);
  /// Adds the library's number to each word, by a kernel that only this library has.
  void (*add_own_number)(const library_backend&, span<std::uint32_t> words);
  void (*overflow)(const library_backend&);
  std::optional<errc> (*code_thrown_by)(void (*)(const library_backend&), const library_backend&);
  /// By the code that vyre::cpu_reference links into each library. Null in one for a GPU.
  std::uint64_t (*count_on_cpu)(const char* pattern, std::string_view text);
};

}  // namespace vyre::test
