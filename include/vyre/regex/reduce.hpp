// Reductions that keep the end of every match but not its start. They rest on the search being
// unanchored: a match that has a shorter match as its suffix adds no end.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/condition.hpp>
#include <vyre/regex/intervals.hpp>
#include <vyre/regex/syntax_modes.hpp>
#include <vyre/regex/syntax_tree.hpp>
#include <vyre/regex/trim.hpp>

namespace vyre::regex::detail {

enum class match_side : std::uint8_t { start, end };

/// A node in which the repeats at one side take their minimum. Its matches have the same other
/// side.
inline node_id with_least_repeats(syntax_tree& tree, node_id id, match_side side) {
  const node item = tree[id];
  if (item.empty == always) return tree.add_empty();
  if (item.kind == node_kind::repeat) {
    if (item.bounds.min == 1) return with_least_repeats(tree, item.operand, side);
    return tree.add_repeat(item.operand, {item.bounds.min, item.bounds.min});
  }
  const bool sequence = item.kind == node_kind::sequence;
  if (!sequence && item.kind != node_kind::alternation) return id;
  const auto place = [&](std::uint32_t count) {
    return side == match_side::start ? count : item.child_count - 1 - count;
  };
  if (sequence && tree[tree.children(item)[place(0)]].kind == node_kind::symbols) return id;

  lean_vector<node_id> children;
  children.append(tree.children(item));
  for (std::uint32_t count = 0; count < item.child_count; ++count) {
    node_id& child = children[place(count)];
    child = with_least_repeats(tree, child, side);
    if (sequence && tree[child].empty != always) break;
  }
  if (sequence) return tree.add_sequence(children);
  // Branches without positions live on only in the alternation's own condition.
  children.push_back(tree.add_assertion(item.empty));
  return tree.add_alternation(children);
}

/// Turns `a{2,9}b` into `a{2}b`, and `.*b` into `b`.
inline void shrink_leading_repeats(expression& pattern) {
  // A match must not shrink to an empty one that is not allowed in its place.
  if ((pattern.tree[pattern.root].empty & ~pattern.empty_allowed) != never) return;
  pattern.root = with_least_repeats(pattern.tree, pattern.root, match_side::start);
}

/// For a search that only lays each match in the line of its last byte. Fewer ends then do, as in
/// `error` for `error.*`. An empty match at the start of a line would land in the line before, so
/// it reads one byte.
inline void reduce_to_lines(expression& pattern, const syntax_modes& modes) {
  syntax_tree& tree = pattern.tree;
  if (modes.by_line && tree[pattern.root].empty == always) {
    pattern.root = tree.add_assertion(at_line_start);
  } else if (modes.by_line && tree[pattern.root].empty == never) {
    pattern.root = with_least_repeats(tree, pattern.root, match_side::end);
  }
  if (modes.ripgrep) pattern.empty_allowed &= in_a_line;
  constexpr condition after_newline = between(kinds::inner_newline, kinds::all);
  const condition misplaced = tree[pattern.root].empty & pattern.empty_allowed & after_newline;
  if (misplaced == never) return;
  const node_id any_byte = tree.add_symbols(symbols_of(kinds::all & ~kinds::text_edge));
  const node_id moved = tree.add_sequence(std::array{tree.add_assertion(misplaced), any_byte});
  pattern.root = tree.add_alternation(std::array{pattern.root, moved});
  pattern.empty_allowed &= ~after_newline;
}

/// Drops the edges into positions that start, which every symbol enters anyway, and then the
/// positions that led nowhere else.
inline automaton without_edges_into_starts(automaton rule) {
  interval_list starts;
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    if (rule.positions[index].starts) starts.push_back({index, index});
  }
  coalesce(starts);
  bool any_edge = false;
  for (const position_range range : rule.follow_ranges)
    any_edge = any_edge || overlaps(range, starts);
  if (!any_edge) return rule;

  automaton result;
  result.looks_ahead = rule.looks_ahead;
  interval_list successors;
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    for (const position_range range : rule.follow(index)) {
      append_difference(range, starts, successors);
    }
    add_follow_row(result, successors);
  }
  result.positions = std::move(rule.positions);
  return trim(std::move(result));
}

}  // namespace vyre::regex::detail
