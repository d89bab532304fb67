#include "automata/sparse_nfa.hpp"

#include <algorithm>
#include <limits>

namespace vyre::automata {
namespace {

/// An assertion after a run splits each of its positions into a few.
constexpr std::uint32_t max_distance = 4;
constexpr std::size_t max_row_ranges = 256;

// Requiring an edge between the two keeps both off any cut.
bool dominates(const nfa& source, std::uint32_t earlier, std::uint32_t later) {
  const position& strong = source.positions[earlier];
  const position& weak = source.positions[later];
  if (!source.leads(earlier, later)) return false;
  if ((weak.accepts && !strong.accepts) || (weak.symbols & ~strong.symbols).any()) return false;
  return includes(source.follow(earlier), source.follow(later));
}

}  // namespace

sparse_nfa::sparse_nfa(const nfa& source) : dominators_(source.size()) {
  positions = source.positions;
  looks_ahead = source.looks_ahead;
  for (std::uint32_t index = 0; index < size(); ++index) {
    dominators_[index] = {index, index};
    for (std::uint32_t earlier = index - std::min(index, max_distance); earlier < index;
         ++earlier) {
      if (dominates(source, earlier, index)) dominators_[index] = {earlier, top_dominator(earlier)};
    }
  }
  // By position: the first from there on that is not dominated, and the first that is.
  std::vector<interval> next(size() + 1, {size(), size()});
  for (std::uint32_t index = size(); index-- > 0;) {
    next[index] = next[index + 1];
    (is_dominated(index) ? next[index].last : next[index].first) = index;
  }
  interval_list kept;
  for (std::uint32_t from = 0; from < size(); ++from) {
    for (const interval range : source.follow(from)) {
      std::uint32_t to = range.first;
      for (; to <= range.last && to < range.first + max_distance; ++to) {
        if (!is_dominated(to) || dominator(to) < range.first) kept.push_back({to, to});
      }
      for (to = next[to].first; to <= range.last; to = next[next[to].last].first) {
        // Keeping an edge is always safe, and this keeps the ranges linear in number.
        if (kept.size() >= max_row_ranges) {
          kept.push_back({to, range.last});
          break;
        }
        kept.push_back({to, std::min(next[to].last - 1, range.last)});
      }
    }
    add_row(kept, std::numeric_limits<std::uint32_t>::max());
  }
}

}  // namespace vyre::automata
