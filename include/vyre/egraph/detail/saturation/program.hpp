// Rewrites as tables for the device. A left side becomes a chain of atoms, one for each operator,
// in the order in which a join binds them. A right side becomes a program for a stack.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/core/span.hpp>
#include <vyre/egraph/rewrite.hpp>
#include <vyre/egraph/view.hpp>

namespace vyre::egraph::detail {

/// Where a match holds a class: in a child of one atom's row, or as that row's own.
struct place {
  static constexpr std::uint16_t own_class = UINT16_MAX;
  static constexpr std::uint16_t nowhere = UINT16_MAX;

  std::uint16_t atom = nowhere;
  std::uint16_t child = own_class;

  [[nodiscard]] VYRE_HOST_DEVICE bool exists() const { return atom != nowhere; }
};

/// A child that repeats a variable.
struct equality {
  std::uint32_t child;
  place first_use;
};

struct atom {
  operator_id op;  ///< `none` for a variable alone, which takes one row of each class.
  std::uint32_t arity;
  place owner;        ///< The class to look in; nowhere for the root.
  place first_child;  ///< What it must be, if an earlier atom has settled that.
  std::uint32_t first_equality;
  std::uint32_t end_equality;
};

/// Pushes a variable's class, or replaces `arity` classes by that of a node over them.
struct instruction {
  place variable;
  operator_id op;
  std::uint32_t arity;
};

struct rule {
  std::uint32_t first_atom;
  std::uint32_t atoms;
  std::uint32_t first_instruction;
  std::uint32_t instructions;
  std::uint32_t first_variable;
  std::uint32_t variables;
};

struct program {
  std::vector<rule> rules;
  std::vector<atom> atoms;
  std::vector<equality> equalities;
  std::vector<instruction> instructions;
  std::vector<place> variables;
  std::uint32_t operator_count = 0;
  // The most of any rule.
  std::uint32_t most_atoms = 0;
  std::uint32_t most_instructions = 0;

  /// Throws errc::invalid_argument or errc::limit_exceeded at the first bad rewrite.
  explicit program(span<const rewrite> rewrites);
};

}  // namespace vyre::egraph::detail
