// Perl's match by its definition, on an NFA that keeps priorities: it follows each position's edges
// in their order, and backtracks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "simulate.hpp"

namespace vyre::test {

class first_path {
 public:
  /// The two ends of the match, and then of each group. It is empty if there is no match.
  using offsets = std::vector<std::size_t>;

  static constexpr std::size_t most_groups = 40;  ///< Later ones are left out.
  static constexpr std::size_t unset = ~std::size_t{0};

  first_path(const automata::nfa& source, std::string_view text) : source_{source}, text_{text} {}

  offsets find() {
    for (std::size_t start = 0; start <= text_.size(); ++start) {
      if (offsets found = attempt(start); !found.empty()) return found;
    }
    return {};
  }

  /// The first match from `start` that is not empty.
  offsets find_token(std::size_t start) && {
    may_be_empty_ = false;
    return attempt(start);
  }

 private:
  offsets attempt(std::size_t start) {
    offsets marks(2 * most_groups, unset);
    marks[0] = start;
    return follow(0, start, marks);
  }

  offsets follow(std::uint32_t from, std::size_t offset, const offsets& marks) {
    if (offset > text_.size() || !failed_.emplace(from, offset).second) return {};
    const unsigned ahead = symbol_ending_at(text_, offset + 1);
    const automata::condition here = automata::between(
        automata::kind_of(symbol_ending_at(text_, offset)), automata::kind_of(ahead));
    for (const automata::interval& to : source_.follow(from)) {
      const automata::edge_label& label = source_.label_of(to);
      if ((label.when & here) == automata::never) continue;
      offsets passed = marks;
      for (std::uint32_t link = label.marks; link != 0; link = source_.marks[link].next) {
        if (source_.marks[link].slot < passed.size()) passed[source_.marks[link].slot] = offset;
      }
      passed[1] = offset;
      if (source_.positions[to.first].accepts && (from != 0 || may_be_empty_)) return passed;
      for (std::uint32_t index = to.first; index <= to.last; ++index) {
        if (!source_.positions[index].symbols[ahead]) continue;
        if (offsets found = follow(index, offset + 1, passed); !found.empty()) return found;
      }
    }
    return {};
  }

  const automata::nfa& source_;
  std::string_view text_;
  std::set<std::pair<std::uint32_t, std::size_t>> failed_;
  bool may_be_empty_ = true;
};

}  // namespace vyre::test
