// Symbols that no position tells apart form a class, and share a column of a table.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <vyre/regex/automaton.hpp>

namespace vyre::scan::detail {

/// A set as the words that an `interner` takes.
inline auto words_of(const regex::detail::symbol_set& symbols) {
  return std::bit_cast<std::array<std::uint32_t, sizeof symbols / sizeof(std::uint32_t)>>(symbols);
}

/// Divides each class of the first `Count` symbols into those in `symbols` and the others. Classes
/// are numbered by their lowest symbol. Returns how many there are now.
template <class Class, std::size_t Count>
std::uint32_t split_classes(std::array<Class, Count>& class_of,
                            const regex::detail::symbol_set& symbols) {
  std::array<std::uint16_t, 2 * Count> numbers{};
  std::uint32_t classes = 0;
  for (std::size_t symbol = 0; symbol < Count; ++symbol) {
    std::uint16_t& number = numbers[2U * class_of[symbol] + (symbols[symbol] ? 1U : 0U)];
    if (number == 0) number = static_cast<std::uint16_t>(++classes);
    class_of[symbol] = static_cast<Class>(number - 1);
  }
  return classes;
}

}  // namespace vyre::scan::detail
