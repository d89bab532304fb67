// Columns for the symbols that some position tells apart, shared by all the confirming tables.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <vyre/core/detail/interner.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/core/sorting.hpp>
#include <vyre/scan/filter/factors.hpp>
#include <vyre/scan/plan/symbol_classes.hpp>

namespace vyre::scan::detail {

class symbol_columns {
 public:
  std::array<std::uint16_t, regex::detail::symbol_count> column_of{};
  std::uint32_t count = 1;

  explicit symbol_columns(std::span<const cut_rule> rules) {
    lean_vector<regex::detail::symbol_set> distinct;
    for (const cut_rule& rule : rules) {
      for (const regex::detail::position& each : rule.profile->positions->positions) {
        if (index_of(each.symbols) == distinct.size()) distinct.push_back(each.symbols);
      }
    }
    for (const regex::detail::symbol_set& symbols : distinct)
      count = split_classes(column_of, symbols);
    for (const regex::detail::symbol_set& symbols : distinct) {
      lean_vector<std::uint32_t>& columns = columns_.emplace_back();
      for (std::uint32_t symbol = 0; symbol < column_of.size(); ++symbol) {
        if (symbols[symbol]) columns.push_back(column_of[symbol]);
      }
      vyre::detail::sort_unique(columns);
    }
  }

  /// `symbols` is the set of some position of the rules.
  [[nodiscard]] std::span<const std::uint32_t> columns_of(
      const regex::detail::symbol_set& symbols) {
    return columns_[index_of(symbols)];
  }

 private:
  std::uint32_t index_of(const regex::detail::symbol_set& symbols) {
    return sets_.intern(words_of(symbols));
  }

  vyre::detail::interner sets_;
  lean_vector<lean_vector<std::uint32_t>> columns_;  // By set.
};

}  // namespace vyre::scan::detail
