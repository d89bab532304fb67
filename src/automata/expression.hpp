// A regular expression over symbols, free of any surface syntax. Nodes are sized as they are made,
// so an oversized expression is refused before anything expands it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "automata/nfa.hpp"

namespace vyre::automata {

using node_id = std::uint32_t;

inline constexpr std::uint32_t unbounded = std::numeric_limits<std::uint32_t>::max();

struct repeat_bounds {
  std::uint32_t min = 1;
  std::uint32_t max = 1;
  bool lazy = false;

  /// How often the body is written out; the last copy of an unbounded repeat loops.
  [[nodiscard]] std::uint32_t copies() const { return max == unbounded ? std::max(min, 1U) : max; }
};

enum class node_kind : std::uint8_t {
  assertion,  ///< Anything without positions, the empty string included.
  mark,       ///< One end of a group.
  symbols,
  embedded,  ///< A ready NFA that reads at least one symbol, such as a UTF-8 class.
  sequence,
  alternation,
  repeat,
};

struct node {
  node_kind kind = node_kind::assertion;
  /// Matches the empty string without passing an assertion.
  bool vacuous = false;
  std::uint16_t depth = 0;
  /// With every repeat written out.
  std::uint32_t positions = 0;
  /// Where it matches the empty string.
  condition empty = never;
  /// The body of a repeat, the slot of a mark, or an index that the accessors resolve.
  std::uint32_t operand = 0;
  std::uint32_t child_count = 0;
  repeat_bounds bounds{};
};

/// Perl's match depends on the order of alternatives and on which repeats are lazy, and has groups.
/// The set of all matches does not, so an expression for it is simplified as it is made.
enum class priorities : std::uint8_t { drop, keep };

class expression {
 public:
  node_id root = 0;
  /// Where an empty match may stand: in UTF-8, not inside a character.
  condition empty_allowed = always;

  explicit expression(priorities order = priorities::drop) : ordered_{order == priorities::keep} {}

  [[nodiscard]] bool keeps_priorities() const { return ordered_; }
  [[nodiscard]] const node& operator[](node_id id) const { return nodes_[id]; }
  [[nodiscard]] const node& top() const { return nodes_[root]; }
  [[nodiscard]] const symbol_set& symbols(const node& leaf) const { return sets_[leaf.operand]; }
  [[nodiscard]] const nfa& embedded(const node& leaf) const { return parts_[leaf.operand]; }
  [[nodiscard]] std::span<const node_id> children(const node& parent) const {
    return std::span{children_}.subspan(parent.operand, parent.child_count);
  }

  /// Makes room for an expression of about this many leaves.
  void reserve(std::size_t leaves);

  // These throw `pattern_error` past a limit. No list may point into the expression.

  node_id add_empty() { return add({.vacuous = true, .empty = always}); }
  node_id add_assertion(condition when) { return add({.empty = when}); }
  node_id add_symbols(const symbol_set& symbols);
  node_id add_embedded(nfa part);
  node_id add_sequence(std::span<const node_id> items);
  node_id add_alternation(std::span<const node_id> branches);
  node_id add_repeat(node_id body, repeat_bounds bounds);
  node_id add_group(node_id body, std::uint32_t number);

 private:
  node_id add(const node& made);
  [[nodiscard]] node open(node_kind kind) const;
  void adopt(node& parent, node_id child);
  node_id close(const node& parent);

  bool ordered_;
  std::vector<node> nodes_;
  std::vector<node_id> children_;
  std::vector<symbol_set> sets_;
  std::vector<nfa> parts_;
  std::uint32_t embedded_positions_ = 0;
};

}  // namespace vyre::automata
