// A block of one thread. It has no one to wait for, so every collective returns its argument and
// compiles to nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <vyre/backends/cpu/collective.hpp>
#include <vyre/backends/cpu/memory.hpp>
#include <vyre/core/context.hpp>

namespace vyre::detail::cpu {

class single_lane_block {
 public:
  static constexpr std::string_view name = "cpu";
  static constexpr unsigned lanes = 1;
  static constexpr unsigned max_threads = 1;

  template <class Body>
  void run(unsigned /*threads*/, std::size_t shared_bytes, std::uint64_t /*seed*/,
           const Body& body) {
    shared_.resize(shared_bytes);
    body(0U);
  }

  [[nodiscard]] std::byte* shared() const noexcept { return shared_.data(); }

  template <class Combine>
  static std::uint64_t fold(const collective& /*call*/, std::uint64_t value, Combine /*combine*/) {
    return value;
  }

  static std::uint64_t exchange(const collective& /*call*/, std::uint64_t value,
                                unsigned /*source*/) {
    return value;
  }

  static bool barrier(const collective& /*call*/, bool predicate) { return predicate; }
  static void yield() {}
  static void require_aligned(const void* /*address*/, std::size_t /*alignment*/) {}
  static void copy_async(void* to, const void* from) { std::memcpy(to, from, sizeof(vector16)); }
  static void commit_copies() {}
  static void wait_copies(unsigned /*pending*/) {}

 private:
  shared_memory shared_;
};

}  // namespace vyre::detail::cpu
