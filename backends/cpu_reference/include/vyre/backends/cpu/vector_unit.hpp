// The operations for which a CPU needs vector instructions, in the forms that this one can run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <vyre/core/detail/window_filter.hpp>

namespace vyre::detail::cpu {

struct vector_unit {
  std::string_view name;
  std::uint32_t (*find_windows)(const window_search& search, const std::uint8_t* bytes,
                                std::size_t size, std::uint16_t* offsets);
};

/// Widest first. The last needs no vector instructions.
[[nodiscard]] std::span<const vector_unit> vector_units();

}  // namespace vyre::detail::cpu
