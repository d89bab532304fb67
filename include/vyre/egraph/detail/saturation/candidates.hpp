// The device side of a join. A partial match has rows for a rule's first atoms, and a range of rows
// to try for the next. Its candidates are numbered, and a thread finds its own from the number.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/arrange.hpp>
#include <vyre/egraph/detail/saturation/program.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/partition_point.hpp>

namespace vyre::egraph::detail {

struct partial_match {
  const partial_match* shorter;  ///< Holds the row of the atom before.
  row_id row;
  std::uint32_t rule;
  std::uint32_t atoms;  ///< That have a row.
  std::uint32_t first_to_try;
};

/// A closed image with the indices that a join looks in, and the rewrites.
struct join_tables {
  image_view graph;
  row_order order;
  const std::uint64_t* keys;  ///< Of the rows, by `order`.
  const row_id* by_operator;
  const rule* rules;
  const atom* atoms;
  const equality* equalities;
  const instruction* instructions;
  const place* variables;

  [[nodiscard]] VYRE_HOST_DEVICE class_id class_at(const partial_match& match, place where) const {
    row_id row = match.row;
    const partial_match* shorter = match.shorter;
    for (std::uint32_t atom = match.atoms - 1; atom > where.atom; --atom) {
      row = shorter->row;
      shorter = shorter->shorter;
    }
    return where.child == place::own_class ? graph.classes[row]
                                           : graph.children[graph.child_offsets[row] + where.child];
  }

  /// Whether the last row has what the range that it came from does not ensure.
  [[nodiscard]] VYRE_HOST_DEVICE bool fits(const partial_match& match) const {
    const atom wanted = atoms[rules[match.rule].first_atom + match.atoms - 1];
    if (wanted.op == none) return match.row == graph.class_offsets[graph.classes[match.row]];
    bool holds = graph.child_counts[match.row] == wanted.arity;
    for (std::uint32_t index = wanted.first_equality; holds && index < wanted.end_equality;
         ++index) {
      holds = graph.children_of(match.row)[equalities[index].child] ==
              class_at(match, equalities[index].first_use);
    }
    return holds;
  }

  /// Sets the rows to try next, and returns their number. A whole match has one candidate, itself,
  /// so that rules of all lengths go through the levels together and in order.
  VYRE_HOST_DEVICE std::uint32_t open(partial_match& match) const {
    const rule own = rules[match.rule];
    if (match.atoms == own.atoms) return 1;
    const atom next = atoms[own.first_atom + match.atoms];
    const class_id owner = class_at(match, next.owner);
    const bool narrow = next.first_child.exists();
    const std::uint64_t low =
        order.key(owner, next.op, narrow ? class_at(match, next.first_child) : 0);
    const std::uint64_t high =
        narrow || next.arity == 0 ? low + 1 : order.key(owner, next.op + 1, 0);
    const index_range rows =
        keys_between({static_cast<std::uint32_t>(graph.class_offsets[owner]),
                      static_cast<std::uint32_t>(graph.class_offsets[owner + 1])},
                     low, high - 1, [&](std::uint32_t row) { return keys[row]; });
    match.first_to_try = rows.first;
    return rows.size();
  }
};

/// A run of the candidates of one level's partial matches.
struct candidates {
  const partial_match* partials;
  span<const std::uint64_t> before;  ///< For each partial match, the candidates of those before it.
  std::uint64_t first;
  std::uint32_t count;

  /// Returns whether candidate `index` of the run is a match so far.
  VYRE_HOST_DEVICE bool get(const join_tables& tables, std::uint32_t index,
                            partial_match& match) const {
    const std::uint64_t number = first + index;
    const std::uint64_t owner =
        partition_point(1, before.size(), [&](std::uint64_t at) { return before[at] <= number; }) -
        1;
    match = partials[owner];
    if (match.atoms == tables.rules[match.rule].atoms) return true;
    const auto tried = static_cast<std::uint32_t>(match.first_to_try + (number - before[owner]));
    match = {partials + owner, match.atoms == 0 ? tables.by_operator[tried] : tried, match.rule,
             match.atoms + 1, 0};
    return tables.fits(match);
  }

  [[nodiscard]] candidates part(std::uint64_t offset, std::uint64_t size) const {
    return {partials, before, first + offset, static_cast<std::uint32_t>(size)};
  }
};

}  // namespace vyre::egraph::detail
