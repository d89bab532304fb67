// Where kernels count their steps, if anyone asks.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::scan::detail {

/// In the order of a `work_owners`.
struct work_counters {
  static constexpr std::uint32_t filter_at = 0;
  static constexpr std::uint32_t serial_at = 1;
  static constexpr std::uint32_t shared = 2;

  std::uint64_t* steps = nullptr;
  std::uint32_t automata = 0;

  [[nodiscard]] VYRE_HOST_DEVICE bool is_wanted() const { return steps != nullptr; }

  template <class Context>
  VYRE_HOST_DEVICE void add_to_filter(Context& ctx, std::uint64_t more) const {
    if (is_wanted() && more != 0) vyre::detail::relaxed::add(ctx, steps + filter_at, more);
  }
  template <class Context>
  VYRE_HOST_DEVICE void add_serial(Context& ctx, std::uint64_t bytes) const {
    if (is_wanted()) vyre::detail::relaxed::add(ctx, steps + serial_at, bytes);
  }
  template <class Context>
  VYRE_HOST_DEVICE void add_to_automaton(Context& ctx, std::uint32_t index,
                                         std::uint64_t more) const {
    if (is_wanted()) vyre::detail::relaxed::add(ctx, steps + shared + index, more);
  }
  /// A group counts the bytes that it reads.
  template <class Context>
  VYRE_HOST_DEVICE void add_to_group(Context& ctx, std::uint32_t index, std::uint64_t bytes) const {
    add_to_automaton(ctx, automata + index, bytes);
  }
};

}  // namespace vyre::scan::detail
