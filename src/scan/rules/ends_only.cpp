#include "scan/rules/ends_only.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace vyre::scan::detail {

using namespace automata;

namespace {

enum class match_side : std::uint8_t { start, end };

/// A node in which the repeats at one side take their minimum. Its matches have the same other
/// side.
node_id with_least_repeats(expression& pattern, node_id id, match_side side) {
  const node item = pattern[id];
  if (item.empty == always) return pattern.add_empty();
  if (item.kind == node_kind::repeat) {
    if (item.bounds.min == 1) return with_least_repeats(pattern, item.operand, side);
    return pattern.add_repeat(item.operand, {item.bounds.min, item.bounds.min});
  }
  const bool sequence = item.kind == node_kind::sequence;
  if (!sequence && item.kind != node_kind::alternation) return id;
  const auto place = [&](std::uint32_t count) {
    return side == match_side::start ? count : item.child_count - 1 - count;
  };
  if (sequence && pattern[pattern.children(item)[place(0)]].kind == node_kind::symbols) return id;

  std::vector<node_id> children;
  append(children, pattern.children(item));
  for (std::uint32_t count = 0; count < item.child_count; ++count) {
    node_id& child = children[place(count)];
    child = with_least_repeats(pattern, child, side);
    if (sequence && pattern[child].empty != always) break;
  }
  if (sequence) return pattern.add_sequence(children);
  // Branches without positions live on only in the alternation's own condition.
  children.push_back(pattern.add_assertion(item.empty));
  return pattern.add_alternation(children);
}

}  // namespace

void shrink_leading_repeats(expression& pattern) {
  // A match must not shrink to an empty one that is not allowed in its place.
  if ((pattern.top().empty & ~pattern.empty_allowed) != never) return;
  pattern.root = with_least_repeats(pattern, pattern.root, match_side::start);
}

void reduce_to_lines(expression& pattern, const regex::syntax_modes& modes) {
  if (modes.by_line && pattern.top().empty == always) {
    pattern.root = pattern.add_assertion(at_line_start);
  } else if (modes.by_line && pattern.top().empty == never) {
    pattern.root = with_least_repeats(pattern, pattern.root, match_side::end);
  }
  if (modes.ripgrep) pattern.empty_allowed &= in_a_line;
  // A text's first line counts too, since the text may be a later part of an input.
  constexpr condition at_first_byte = at_line_start & in_a_line;
  const condition misplaced = pattern.top().empty & pattern.empty_allowed & at_first_byte;
  if (misplaced == never) return;
  const node_id any_byte = pattern.add_symbols(symbols_of(kinds::all & ~kinds::text_edge));
  const node_id moved =
      pattern.add_sequence(std::array{pattern.add_assertion(misplaced), any_byte});
  pattern.root = pattern.add_alternation(std::array{pattern.root, moved});
  pattern.empty_allowed &= ~at_first_byte;
}

nfa without_edges_into_starts(nfa rule) {
  interval_list starts;
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    if (rule.positions[index].starts) starts.push_back({index, index});
  }
  coalesce(starts);
  if (std::ranges::none_of(rule.follow_ranges, [&](interval to) { return overlaps(to, starts); }))
    return rule;

  nfa result;
  result.looks_ahead = rule.looks_ahead;
  interval_list successors;
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    for (const interval range : rule.follow(index)) {
      append_difference(range, starts, successors);
    }
    result.add_row(successors);
  }
  result.positions = std::move(rule.positions);
  return trimmed(std::move(result));
}

}  // namespace vyre::scan::detail
