// Runs position automata in the plainest way, with a set of active positions, so that the compiler
// can be tested apart from the scan engines.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <vyre/regex/automaton.hpp>
#include <vyre/scan/program.hpp>

#include "match_list.hpp"

namespace vyre::test {

using end_list = std::vector<std::uint64_t>;

/// The symbol of `text` that ends at `offset`, which may be one past the text.
inline unsigned symbol_ending_at(std::string_view text, std::size_t offset) {
  if (offset == 0) return regex::detail::text_begin;
  if (offset > text.size()) return regex::detail::text_end;
  if (offset == text.size() && text.back() == '\n') return regex::detail::final_newline;
  return static_cast<unsigned char>(text[offset - 1]);
}

inline end_list simulate(const regex::detail::automaton& rule, std::string_view text) {
  end_list ends;
  // How many more ranges of successors begin at each position than ended before it.
  std::vector<int> opened(rule.size() + 1);
  std::vector<int> opened_next(rule.size() + 1);
  for (std::size_t offset = 0; offset <= text.size() + 1; ++offset) {
    const unsigned symbol = symbol_ending_at(text, offset);
    bool accepted = false;
    int open_ranges = 0;
    for (std::uint32_t index = 0; index < rule.size(); ++index) {
      const regex::detail::position& position = rule.positions[index];
      open_ranges += opened[index];
      if ((open_ranges == 0 && !position.starts) || !position.symbols[symbol]) continue;
      accepted = accepted || position.accepts;
      for (const regex::detail::position_range range : rule.follow(index)) {
        ++opened_next[range.first];
        --opened_next[range.last + 1];
      }
    }
    if (accepted) ends.push_back(rule.looks_ahead ? offset - 1 : offset);
    opened.swap(opened_next);
    std::fill(opened_next.begin(), opened_next.end(), 0);
  }
  return ends;
}

inline match_list simulate(const scan::program& program, std::string_view text) {
  match_list matches;
  for (const scan::detail::unit& unit : scan::detail::units_of(program)) {
    for (const std::uint64_t end : simulate(unit.automaton, text)) {
      matches.emplace_back(end, unit.id);
      if (unit.single_match) break;
    }
  }
  std::sort(matches.begin(), matches.end());
  return matches;
}

}  // namespace vyre::test
