// Strings that a `matcher` has made, in the layout of Arrow's `large_binary`.
#pragma once

#include <cstdint>
#include <string>

#include <vyre/core/buffer.hpp>
#include <vyre/scan/column.hpp>

namespace vyre::scan {

/// Owns its arrays, which are in device memory.
struct string_column {
  buffer<char> bytes;
  buffer<std::uint64_t> offsets;  ///< One more than there are records, from 0.
  /// Bit `r % 8` of byte `r / 8` is clear if record r is null, and so empty. Without this array
  /// none is.
  buffer<std::uint8_t> validity;

  /// As the input of another call.
  [[nodiscard]] column view() const { return {bytes, offsets}; }
};

/// The texts of one group of one rule.
struct group_column {
  std::uint32_t id;
  std::uint32_t number;  ///< From 1.
  std::string name;      ///< Empty if it has none.
  string_column texts;
};

}  // namespace vyre::scan
