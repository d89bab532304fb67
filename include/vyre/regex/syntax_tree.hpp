// A regular expression over symbols, free of any surface syntax. Nodes are simplified and sized as
// they are made, so an oversized expression is refused before anything expands it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/condition.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/regex/pattern_error.hpp>

namespace vyre::regex::detail {

using node_id = std::uint32_t;

inline constexpr std::uint32_t unbounded = std::numeric_limits<std::uint32_t>::max();

struct repeat_bounds {
  std::uint32_t min = 1;
  std::uint32_t max = 1;

  /// How often the body is written out; the last copy of an unbounded repeat loops.
  [[nodiscard]] std::uint32_t copies() const { return max == unbounded ? std::max(min, 1U) : max; }
};

enum class node_kind : std::uint8_t {
  assertion,  ///< Anything without positions, the empty string included.
  symbols,
  embedded,  ///< A ready automaton that reads at least one symbol, such as a UTF-8 class.
  sequence,
  alternation,
  repeat,
};

struct node {
  node_kind kind = node_kind::assertion;
  /// Matches the empty string without passing an assertion.
  bool vacuous = false;
  /// With every repeat written out.
  std::uint32_t positions = 0;
  /// Where it matches the empty string.
  condition empty = never;
  /// The body of a repeat; for other kinds, an index that the tree's accessors resolve.
  std::uint32_t operand = 0;
  std::uint32_t child_count = 0;
  repeat_bounds bounds{};
};

class syntax_tree {
 public:
  [[nodiscard]] const node& operator[](node_id id) const { return nodes_[id]; }
  [[nodiscard]] const symbol_set& symbols(const node& leaf) const { return sets_[leaf.operand]; }
  [[nodiscard]] const automaton& embedded(const node& leaf) const {
    return automata_[leaf.operand];
  }
  [[nodiscard]] std::span<const node_id> children(const node& parent) const {
    return std::span{children_}.subspan(parent.operand, parent.child_count);
  }

  /// Makes room for an expression of about this many leaves.
  void reserve(std::size_t leaves) {
    nodes_.reserve(leaves + 1);
    sets_.reserve(leaves);
    children_.reserve(leaves);
  }

  node_id add_empty() { return add({.vacuous = true, .empty = always}); }
  node_id add_assertion(condition when) { return add({.empty = when}); }

  node_id add_symbols(const symbol_set& symbols) {
    if (symbols.none()) return add_assertion(never);
    sets_.push_back(symbols);
    return add({.kind = node_kind::symbols, .positions = 1, .operand = last_index(sets_.size())});
  }

  node_id add_embedded(automaton part) {
    if (part.size() == 0) return add_assertion(never);
    if (part.size() == 1 && part.follow_ranges.empty())
      return add_symbols(part.positions[0].symbols);
    const std::uint32_t positions = part.size();
    embedded_positions_ = checked(std::uint64_t{embedded_positions_} + positions);
    automata_.push_back(std::move(part));
    return add({.kind = node_kind::embedded,
                .positions = positions,
                .operand = last_index(automata_.size())});
  }

  /// `items` must not point into the tree.
  node_id add_sequence(std::span<const node_id> items) {
    node result = open(node_kind::sequence);
    result.vacuous = true;
    result.empty = always;
    for (const node_id item : items) {
      const node& child = nodes_[item];
      result.vacuous = result.vacuous && child.vacuous;
      result.empty &= child.empty;
      if (child.positions != 0 || child.empty != always) adopt(result, item);
    }
    return close(result);
  }

  /// `branches` must not point into the tree.
  node_id add_alternation(std::span<const node_id> branches) {
    if (branches.size() == 1) return branches[0];
    node result = open(node_kind::alternation);
    symbol_set singles;
    for (const node_id branch : branches) {
      const node& child = nodes_[branch];
      result.vacuous = result.vacuous || child.vacuous;
      result.empty |= child.empty;
      if (child.kind == node_kind::symbols) {
        singles |= symbols(child);
      } else if (child.kind != node_kind::assertion) {
        adopt(result, branch);
      }
    }
    if (singles.any()) adopt(result, add_symbols(singles));
    // `(x|)` is `x?`, which can join a run of optional positions.
    if (result.child_count == 1 && result.vacuous) return add_repeat(children_.back(), {0, 1});
    return close(result);
  }

  node_id add_repeat(node_id body, repeat_bounds bounds) {
    const node inner = nodes_[body];
    const bool vacuous = bounds.min == 0 || inner.vacuous;
    if (bounds.max == 0 || (inner.positions == 0 && bounds.min == 0)) return add_empty();
    if (inner.positions == 0 || (bounds.min == 1 && bounds.max == 1)) return body;
    if (inner.empty == always) bounds.min = 0;
    if (inner.kind == node_kind::repeat && leaves_no_gap(inner.bounds, bounds)) {
      body = inner.operand;
      bounds = {times(inner.bounds.min, bounds.min), times(inner.bounds.max, bounds.max)};
    }
    return add({.kind = node_kind::repeat,
                .vacuous = vacuous,
                .positions = checked(std::uint64_t{nodes_[body].positions} * bounds.copies()),
                .empty = bounds.min == 0 ? always : inner.empty,
                .operand = body,
                .bounds = bounds});
  }

 private:
  static std::uint32_t last_index(std::size_t size) { return static_cast<std::uint32_t>(size - 1); }

  static std::uint32_t checked(std::uint64_t positions) {
    if (positions > limits::rule_positions) {
      refuse_size("the pattern expands to", limits::rule_positions, "positions",
                  "lower its repeat counts, or split it into several rules");
    }
    return static_cast<std::uint32_t>(positions);
  }

  static std::uint32_t times(std::uint32_t a, std::uint32_t b) {
    if (a == 0 || b == 0) return 0;
    return a == unbounded || b == unbounded ? unbounded : checked(std::uint64_t{a} * b);
  }

  /// Whether a repeat of a repeat takes every count from its least to its greatest. The widest gap
  /// is the one after the fewest outer rounds.
  static bool leaves_no_gap(repeat_bounds inner, repeat_bounds outer) {
    const std::uint64_t rounds = outer.min;
    return outer.min == outer.max || (rounds + 1) * inner.min <= (rounds * inner.max) + 1;
  }

  node_id add(const node& made) {
    nodes_.push_back(made);
    return last_index(nodes_.size());
  }

  [[nodiscard]] node open(node_kind kind) const {
    return {.kind = kind, .operand = static_cast<std::uint32_t>(children_.size())};
  }

  void adopt(node& parent, node_id child) {
    children_.push_back(child);
    ++parent.child_count;
    parent.positions = checked(std::uint64_t{parent.positions} + nodes_[child].positions);
  }

  node_id close(const node& parent) {
    if (parent.positions == 0) return add({.vacuous = parent.vacuous, .empty = parent.empty});
    const node& back = nodes_[children_.back()];
    const bool adds_nothing =
        parent.child_count == 1 && parent.empty == back.empty && parent.vacuous == back.vacuous;
    return adds_nothing ? children_.back() : add(parent);
  }

  lean_vector<node> nodes_;
  lean_vector<node_id> children_;
  lean_vector<symbol_set> sets_;
  lean_vector<automaton> automata_;
  std::uint32_t embedded_positions_ = 0;
};

/// A whole pattern.
struct expression {
  syntax_tree tree;
  node_id root = 0;
  /// Where an empty match may stand: in UTF-8, not inside a character.
  condition empty_allowed = always;
};

}  // namespace vyre::regex::detail
