#include "regex/simulate.hpp"

#include <algorithm>

namespace vyre::test {

end_list simulate(const automata::nfa& rule, std::string_view text) {
  end_list ends;
  // How many more ranges of successors begin at each position than ended before it.
  std::vector<int> opened(rule.size() + 1);
  std::vector<int> opened_next(rule.size() + 1);
  for (std::size_t offset = 0; offset <= text.size() + 1; ++offset) {
    const unsigned symbol = symbol_ending_at(text, offset);
    bool accepted = false;
    int open_ranges = 0;
    for (std::uint32_t index = 0; index < rule.size(); ++index) {
      const automata::position& position = rule.positions[index];
      open_ranges += opened[index];
      if ((open_ranges == 0 && !position.starts) || !position.symbols[symbol]) continue;
      accepted = accepted || position.accepts;
      for (const automata::interval range : rule.follow(index)) {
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

match_list simulate(const scan::program& program, std::string_view text) {
  match_list matches;
  for (std::size_t rank = 0; rank < program.ids().size(); ++rank) {
    const scan::detail::id_rules& unit = program.contents().by_rank[rank];
    for (const std::uint64_t end : simulate(unit.ends, text)) {
      matches.emplace_back(end, program.ids()[rank]);
      if (unit.single_match) break;
    }
  }
  std::sort(matches.begin(), matches.end());
  return matches;
}

}  // namespace vyre::test
