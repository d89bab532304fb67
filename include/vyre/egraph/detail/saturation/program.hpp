// Rewrites as tables for the device. A left side and its conditions become a chain of atoms, one
// for each operator, in the order in which a join binds them. Any other pattern becomes a program
// for a stack.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/core/span.hpp>
#include <vyre/egraph/rewrite.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/partition_point.hpp>

namespace vyre::egraph::detail {

/// Where a match holds a class: in a child of one atom's row, or as that row's own.
struct place {
  static constexpr std::uint16_t own_class = UINT16_MAX;
  static constexpr std::uint16_t nowhere = UINT16_MAX;

  std::uint16_t atom = nowhere;
  std::uint16_t child = own_class;

  [[nodiscard]] VYRE_HOST_DEVICE bool exists() const { return atom != nowhere; }
};

/// A child of an atom's row, or its own class, that the match holds already.
struct equality {
  std::uint16_t child;
  place first_use;
};

/// Where the rows to try for an atom are listed.
enum class access : std::uint16_t {
  by_operator,
  in_class,  ///< Narrowed by the first child, if that is known.
  by_child,  ///< Or `in_class`, if the class is known too and has fewer rows.
  lookup,    ///< Every child is known, and they are the first of the equalities.
};

/// The rows that can be found `by_child`: those of one operator, by one of their children.
struct child_column {
  operator_id op;
  std::uint32_t child;
};

struct atom {
  operator_id op;  ///< `none` for a variable alone, which takes one row of each class.
  std::uint32_t arity;
  access source;
  bool is_pruned;  ///< Whether, of a constant's class, only the constant matches.
  place owner;     ///< The class that the row must be in.
  place key;       ///< The first child, or the child in `column`.
  std::uint32_t column;
  index_range equalities;
  std::uint32_t first_test;  ///< Of the conditions that this atom's row makes decidable.
};

/// Pushes a variable's class, or replaces `arity` classes by that of a node over them.
struct instruction {
  place variable;
  operator_id op;
  std::uint32_t arity;
  std::uint32_t position;  ///< In its pattern.
};

/// A condition without parts. Negations and alternatives are jumps between these.
struct test {
  static constexpr std::uint32_t accept = UINT32_MAX;
  static constexpr std::uint32_t reject = UINT32_MAX - 1;

  condition::kind kind;
  index_range operands[2];  ///< Their instructions.
  std::uint32_t if_true;
  std::uint32_t if_false;
};

/// A node of a left side, for proofs: an atom's row, or a variable's class.
struct matched_node {
  place where;
  bool is_variable;
};

struct rule {
  std::uint32_t first_atom;
  std::uint32_t atoms;
  index_range instructions;  ///< Of the right side.
  index_range variables;
  index_range left_side;

  /// The size of a match in a history.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t record_words() const {
    return 1 + left_side.size() + instructions.size();
  }
};

struct program {
  std::vector<rule> rules;
  std::vector<atom> atoms;
  std::vector<equality> equalities;
  std::vector<test> tests;
  std::vector<instruction> instructions;
  std::vector<place> variables;
  std::vector<matched_node> left_sides;
  std::vector<child_column> columns;
  std::uint32_t operator_count = 0;
  // The most of any rule.
  std::uint32_t most_atoms = 0;
  std::uint32_t most_instructions = 0;
  bool looks_up = false;      ///< Whether it finds any node by its operator and children.
  bool reads_leaves = false;  ///< Whether it asks for a class's constant or symbol.

  /// Throws errc::invalid_argument or errc::limit_exceeded at the first bad rewrite.
  program(span<const rewrite> rewrites, bool prunes);
};

/// Appends the instructions for a pattern whose variables are at `bound`.
index_range add_instructions(std::vector<instruction>& instructions, const pattern& nodes,
                             const place* bound);

}  // namespace vyre::egraph::detail
