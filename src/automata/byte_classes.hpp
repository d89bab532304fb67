// Bytes that no position tells apart form a class, and share a column of a table.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "automata/nfa.hpp"

namespace vyre::automata {

class byte_classes {
 public:
  /// For the positions of all of `sources`.
  explicit byte_classes(std::span<const nfa* const> sources);
  explicit byte_classes(const nfa& source) : byte_classes{std::array{&source}} {}

  [[nodiscard]] std::uint32_t size() const { return class_of_.back() + 1U; }

  /// By symbol. Classes are numbered by their lowest byte, and the three marks have the last ones.
  [[nodiscard]] const std::array<std::uint16_t, symbol_count>& by_symbol() const {
    return class_of_;
  }

  /// Ascending. `symbols` is the set of some position of the sources.
  [[nodiscard]] std::span<const std::uint32_t> within(const symbol_set& symbols) const {
    return members_.at(symbols);
  }

 private:
  std::array<std::uint16_t, symbol_count> class_of_{};
  std::unordered_map<symbol_set, std::vector<std::uint32_t>> members_;
};

}  // namespace vyre::automata
