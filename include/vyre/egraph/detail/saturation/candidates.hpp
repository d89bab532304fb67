// The device side of a join. A partial match has rows for a rule's first atoms, and a range of rows
// to try for the next. Its candidates are numbered, and a thread finds its own from the number.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/arrange.hpp>
#include <vyre/egraph/detail/graph_index.hpp>
#include <vyre/egraph/detail/saturation/program.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/partition_point.hpp>

namespace vyre::egraph::detail {

struct partial_match {
  const partial_match* shorter;  ///< Holds the row of the atom before.
  row_id row;
  std::uint32_t rule;
  std::uint16_t atoms;  ///< That have a row.
  access source;        ///< Of the rows to try.
  std::uint32_t first_to_try;
};

/// The class of a pattern, or `none` if it is not present. `stack` has room for each instruction.
template <class ClassAt>
VYRE_HOST_DEVICE class_id find_pattern(const indexed_graph& index, const instruction* instructions,
                                       index_range steps, class_id* stack, ClassAt class_at) {
  class_id top = none;
  for (std::uint32_t step = steps.first, height = 0; step < steps.end; ++step) {
    const instruction next = instructions[step];
    height -= next.arity;
    top = next.variable.exists() ? class_at(next.variable)
                                 : index.find_class(next.op, {stack + height, next.arity});
    if (top == none || step + 1 == steps.end) break;
    stack[height++] = top;
  }
  return top;
}

/// Rows under ascending keys.
struct keyed_rows {
  span<const std::uint64_t> keys;
  const row_id* rows;

  [[nodiscard]] VYRE_HOST_DEVICE index_range between(std::uint64_t low, std::uint64_t high) const {
    return keys_between({0, static_cast<std::uint32_t>(keys.size())}, low, high,
                        [&](std::uint32_t at) { return keys[at]; });
  }
};

/// A closed image with the indices that a join looks in, and the rewrites.
struct join_tables : indexed_graph {
  row_order order;
  const std::uint64_t* keys;  ///< Of the rows, by `order`.
  keyed_rows by_operator;
  keyed_rows by_child;  ///< Under `child_key`.
  const rule* rules;
  const atom* atoms;
  const equality* equalities;
  const test* tests;
  const instruction* instructions;
  const place* variables;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t child_key(std::uint32_t column,
                                                         class_id child) const {
    return std::uint64_t{column} * graph.class_count() + child;
  }

  [[nodiscard]] VYRE_HOST_DEVICE static row_id row_at(const partial_match& match,
                                                      std::uint32_t wanted) {
    row_id row = match.row;
    const partial_match* shorter = match.shorter;
    for (std::uint32_t atom = match.atoms - 1U; atom > wanted; --atom) {
      row = shorter->row;
      shorter = shorter->shorter;
    }
    return row;
  }

  [[nodiscard]] VYRE_HOST_DEVICE class_id class_at(const partial_match& match, place where) const {
    return class_in(row_at(match, where.atom), where.child);
  }

  /// Whether the last row has what the range that it came from does not ensure.
  [[nodiscard]] VYRE_HOST_DEVICE bool fits(const partial_match& match) const {
    const atom& wanted = atoms[rules[match.rule].first_atom + match.atoms - 1];
    const row_id row = match.row;
    if (wanted.op == none ? row != graph.class_offsets[graph.classes[row]]
                          : graph.child_counts[row] != wanted.arity)
      return false;
    for (std::uint32_t index = wanted.equalities.first; index < wanted.equalities.end; ++index) {
      const equality same = equalities[index];
      if (class_in(row, same.child) != class_at(match, same.first_use)) return false;
    }
    if (wanted.is_pruned) {
      const row_id kept = leaves[graph.classes[row]].constant;
      if (kept != none && kept != row) return false;
    }
    std::uint32_t next = wanted.first_test;
    while (next < test::reject)
      next = holds(tests[next], match) ? tests[next].if_true : tests[next].if_false;
    return next == test::accept;
  }

  /// Sets the rows to try next, and returns their number. A whole match has one candidate, itself,
  /// so that rules of all lengths go through the levels together and in order.
  VYRE_HOST_DEVICE std::uint32_t open(partial_match& match) const {
    const rule& own = rules[match.rule];
    if (match.atoms == own.atoms) return 1;
    const atom& next = atoms[own.first_atom + match.atoms];
    index_range rows{0, none};
    match.source = access::in_class;
    if (next.source == access::lookup) {
      rows.first = find(next.op, next.arity, [&](std::uint32_t child) {
        return class_at(match, equalities[next.equalities.first + child].first_use);
      });
      rows.end = rows.first == none ? none : rows.first + 1;
    } else if (next.owner.exists() && next.source != access::by_operator) {
      rows = rows_in_class(match, next);
    }
    if (next.source == access::by_operator || next.source == access::by_child) {
      const index_range listed = listed_rows(match, next);
      if (listed.size() < rows.size()) {
        rows = listed;
        match.source = next.source;
      }
    }
    match.first_to_try = rows.first;
    return rows.size();
  }

  [[nodiscard]] VYRE_HOST_DEVICE row_id row_to_try(access source, std::uint32_t index) const {
    if (source == access::in_class) return index;
    return (source == access::by_operator ? by_operator.rows : by_child.rows)[index];
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE class_id class_in(row_id row, std::uint16_t child) const {
    return child == place::own_class ? graph.classes[row]
                                     : graph.children[graph.child_offsets[row] + child];
  }

  [[nodiscard]] VYRE_HOST_DEVICE index_range rows_in_class(const partial_match& match,
                                                           const atom& next) const {
    const class_id owner = class_at(match, next.owner);
    if (next.is_pruned && next.arity != 0 && leaves[owner].constant != none) return {};
    const bool narrow = next.source == access::in_class && next.key.exists();
    const std::uint64_t low = order.key(owner, next.op, narrow ? class_at(match, next.key) : 0);
    const std::uint64_t high =
        narrow || next.arity == 0 ? low + 1 : order.key(owner, next.op + 1, 0);
    return keys_between({graph.class_offsets[owner], graph.class_offsets[owner + 1]}, low, high - 1,
                        [&](std::uint32_t row) { return keys[row]; });
  }

  [[nodiscard]] VYRE_HOST_DEVICE index_range listed_rows(const partial_match& match,
                                                         const atom& next) const {
    if (next.op == none) return {0, graph.rows()};
    if (next.source == access::by_operator) return by_operator.between(next.op, next.op);
    const std::uint64_t key = child_key(next.column, class_at(match, next.key));
    return by_child.between(key, key);
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool holds(const test& asked, const partial_match& match) const {
    using kind = condition::kind;
    const auto bound_class = [&](place where) { return class_at(match, where); };
    if (asked.kind == kind::less || asked.kind == kind::at_most) {
      const auto value_of = [&](index_range operand) {
        const instruction only = instructions[operand.first];
        return only.variable.exists() ? constant_of(bound_class(only.variable))
                                      : constant_of_leaf(only.op);
      };
      const constant one = value_of(asked.operands[0]);
      const constant other = value_of(asked.operands[1]);
      return one.is_number() && other.is_number() &&
             scaled(one, other) < scaled(other, one) + (asked.kind == kind::at_most ? 1 : 0);
    }
    class_id stack[max_pattern_size];
    class_id found = none;
    VYRE_ROLLED
    for (unsigned side = 0; side < (asked.kind == kind::equal ? 2U : 1U); ++side) {
      const class_id id =
          find_pattern(*this, instructions, asked.operands[side], stack, bound_class);
      if (id == none || (side == 1 && id != found)) return false;
      found = id;
    }
    if (asked.kind == kind::equal) return true;
    return (asked.kind == kind::is_constant ? leaves[found].constant : leaves[found].symbol) !=
           none;
  }
};

/// A run of the candidates of one level's partial matches.
struct candidates {
  const partial_match* partials;
  span<const std::uint64_t> before;  ///< For each partial match, the candidates of those before it.
  std::uint64_t first;
  std::uint32_t count;

  /// Sets `match` to candidate `index` of the run. Returns whether that has a new row.
  VYRE_HOST_DEVICE bool locate(const join_tables& tables, std::uint32_t index,
                               partial_match& match) const {
    const std::uint64_t number = first + index;
    const std::uint64_t owner =
        partition_point(1, before.size(), [&](std::uint64_t at) { return before[at] <= number; }) -
        1;
    match = partials[owner];
    if (match.atoms == tables.rules[match.rule].atoms) return false;
    const auto tried = static_cast<std::uint32_t>(match.first_to_try + (number - before[owner]));
    match = {partials + owner,
             tables.row_to_try(match.source, tried),
             match.rule,
             static_cast<std::uint16_t>(match.atoms + 1),
             {},
             0};
    return true;
  }

  /// As `locate`, but returns whether the candidate is a match so far.
  VYRE_HOST_DEVICE bool get(const join_tables& tables, std::uint32_t index,
                            partial_match& match) const {
    return !locate(tables, index, match) || tables.fits(match);
  }

  [[nodiscard]] candidates part(std::uint64_t offset, std::uint64_t size) const {
    return {partials, before, first + offset, static_cast<std::uint32_t>(size)};
  }
};

}  // namespace vyre::egraph::detail
