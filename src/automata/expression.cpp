#include "automata/expression.hpp"

#include <array>
#include <utility>

#include "automata/pattern_error.hpp"

namespace vyre::automata {
namespace {

template <class T>
std::uint32_t push(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<std::uint32_t>(list.size() - 1);
}

std::uint32_t checked(std::uint64_t positions) {
  if (positions > regex::limits::rule_positions) {
    refuse_size("the pattern expands to", regex::limits::rule_positions, "positions",
                "lower its repeat counts, or split it into several rules");
  }
  return static_cast<std::uint32_t>(positions);
}

/// The depth of a parent of `child`, which bounds the recursion of whatever reads the expression.
std::uint16_t above(const node& child) {
  constexpr std::size_t most = 8 * regex::limits::nesting;
  if (child.depth == most) refuse_size("repeats are nested", most, "deep", "remove needless ones");
  return static_cast<std::uint16_t>(child.depth + 1);
}

std::uint32_t times(std::uint32_t a, std::uint32_t b) {
  if (a == 0 || b == 0) return 0;
  return a == unbounded || b == unbounded ? unbounded : checked(std::uint64_t{a} * b);
}

/// Whether a repeat of a repeat takes every count from its least to its greatest. The widest gap is
/// the one after the fewest outer rounds.
bool leaves_no_gap(repeat_bounds inner, repeat_bounds outer) {
  const std::uint64_t rounds = outer.min;
  return outer.min == outer.max || (rounds + 1) * inner.min <= (rounds * inner.max) + 1;
}

}  // namespace

void expression::reserve(std::size_t leaves) {
  nodes_.reserve(leaves + 1);
  sets_.reserve(leaves);
  children_.reserve(leaves);
}

node_id expression::add_symbols(const symbol_set& symbols) {
  if (symbols.none()) return add_assertion(never);
  return add({.kind = node_kind::symbols, .positions = 1, .operand = push(sets_, symbols)});
}

node_id expression::add_embedded(nfa part) {
  if (part.size() == 0) return add_assertion(never);
  if (part.size() == 1 && part.follow_ranges.empty()) return add_symbols(part.positions[0].symbols);
  const std::uint32_t positions = part.size();
  embedded_positions_ = checked(std::uint64_t{embedded_positions_} + positions);
  return add({.kind = node_kind::embedded,
              .positions = positions,
              .operand = push(parts_, std::move(part))});
}

node_id expression::add_sequence(std::span<const node_id> items) {
  node result = open(node_kind::sequence);
  result.vacuous = true;
  result.empty = always;
  for (const node_id item : items) {
    const node& child = nodes_[item];
    result.vacuous = result.vacuous && child.vacuous;
    result.empty &= child.empty;
    if (ordered_ || child.positions != 0 || child.empty != always) adopt(result, item);
  }
  return close(result);
}

node_id expression::add_alternation(std::span<const node_id> branches) {
  if (branches.size() == 1) return branches[0];
  node result = open(node_kind::alternation);
  symbol_set singles;
  for (const node_id branch : branches) {
    const node& child = nodes_[branch];
    result.vacuous = result.vacuous || child.vacuous;
    result.empty |= child.empty;
    if (!ordered_ && child.kind == node_kind::symbols) {
      singles |= symbols(child);
    } else if (ordered_ || child.kind != node_kind::assertion) {
      adopt(result, branch);
    }
  }
  if (singles.any()) adopt(result, add_symbols(singles));
  // `(x|)` is `x?`, which can join a run of optional positions.
  if (result.child_count == 1 && result.vacuous) return add_repeat(children_.back(), {0, 1});
  return close(result);
}

node_id expression::add_repeat(node_id body, repeat_bounds bounds) {
  const node inner = nodes_[body];
  const bool vacuous = bounds.min == 0 || inner.vacuous;
  if (bounds.max == 0) return add_empty();
  if (bounds.min == 1 && bounds.max == 1) return body;
  if (!ordered_) {
    if (inner.positions == 0) return bounds.min == 0 ? add_empty() : body;
    if (inner.empty == always) bounds.min = 0;
    if (inner.kind == node_kind::repeat && leaves_no_gap(inner.bounds, bounds)) {
      body = inner.operand;
      bounds = {times(inner.bounds.min, bounds.min), times(inner.bounds.max, bounds.max)};
    }
  }
  return add({.kind = node_kind::repeat,
              .vacuous = vacuous,
              .depth = above(nodes_[body]),
              .positions = checked(std::uint64_t{nodes_[body].positions} * bounds.copies()),
              .empty = bounds.min == 0 ? always : inner.empty,
              .operand = body,
              .bounds = bounds});
}

node_id expression::add_group(node_id body, std::uint32_t number) {
  if (!ordered_) return body;
  const auto mark = [&](std::uint32_t slot) {
    return add({.kind = node_kind::mark, .vacuous = true, .empty = always, .operand = slot});
  };
  return add_sequence(std::array{mark(2 * number), body, mark((2 * number) + 1)});
}

node_id expression::add(const node& made) {
  return push(nodes_, made);
}

node expression::open(node_kind kind) const {
  return {.kind = kind, .operand = static_cast<std::uint32_t>(children_.size())};
}

void expression::adopt(node& parent, node_id child) {
  children_.push_back(child);
  ++parent.child_count;
  parent.depth = std::max(parent.depth, above(nodes_[child]));
  parent.positions = checked(std::uint64_t{parent.positions} + nodes_[child].positions);
}

node_id expression::close(const node& parent) {
  if ((ordered_ ? parent.child_count : parent.positions) == 0) {
    return add({.vacuous = parent.vacuous, .empty = parent.empty});
  }
  const node& back = nodes_[children_.back()];
  const bool adds_nothing =
      parent.child_count == 1 && parent.empty == back.empty && parent.vacuous == back.vacuous;
  return adds_nothing ? children_.back() : add(parent);
}

}  // namespace vyre::automata
