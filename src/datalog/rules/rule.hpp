// Rules in the flat form that planning takes: one head, atoms over variables alone, and comparisons
// that hold all the arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vyre/datalog/detail/tables/schedule.hpp>

#include "datalog/syntax/syntax_tree.hpp"

namespace vyre::datalog::detail {

/// An index into a rule's variables. In an atom, `none` is `_`.
using variable = std::uint32_t;
using variable_set = std::vector<bool>;

struct term {
  enum class kind : std::uint8_t { name, number, symbol, operation };

  kind is = kind::number;
  std::uint32_t value = 0;
  type_set types = any_type;
  operation op{};
  std::vector<term> operands{};

  static term of(variable name) { return {.is = kind::name, .value = name}; }
  static term of(operation op, term left, term right);

  [[nodiscard]] bool is_variable() const { return is == kind::name; }
  [[nodiscard]] bool is_constant() const { return is == kind::number || is == kind::symbol; }

  /// Whether it may divide by zero.
  [[nodiscard]] bool is_partial() const;
  [[nodiscard]] bool is_bound(const variable_set& bound) const;
};

struct atom {
  std::uint32_t relation;
  std::vector<variable> arguments;
  std::size_t line;
  bool is_negated = false;
  std::uint32_t projection =
      none;  ///< Another atom of the rule, which has only some of its columns.

  [[nodiscard]] bool has(variable name) const;
};

/// Both sides have one type, unless it is an equality between a number and an unsigned variable.
struct constraint {
  comparison test;
  term left;
  term right;
  std::size_t line;
  std::uint32_t cast_to = none;  ///< The declared type of `left`, in a cast of `right`.
  column_type type = column_type::number;

  [[nodiscard]] bool is_partial() const { return left.is_partial() || right.is_partial(); }
};

struct body {
  std::vector<atom> atoms;
  std::vector<constraint> constraints;
};

struct variable_info {
  std::string name;  ///< Empty if the compiler made it.
  std::size_t line;
  column_type type = column_type::number;
  std::uint32_t domain = none;
};

/// With an `aggregate`, the head's last column is the total of `target` for each row of the others.
/// If there are others, the first atom is the *demand*, which has just those rows.
struct rule : body {
  atom head;
  std::vector<variable_info> variables;
  rule_origin origin;
  std::optional<aggregate_kind> aggregate = std::nullopt;
  variable target = none;

  [[nodiscard]] bool has_demand() const { return aggregate && head.arguments.size() > 1; }
  /// Whether each way to satisfy the body counts.
  [[nodiscard]] bool counts_matches() const {
    return aggregate && *aggregate < aggregate_kind::min;
  }
};

template <class Term, class Visit>
void for_each_variable_in(Term& each, Visit&& visit) {
  if (each.is_variable()) visit(each.value);
  for (auto& operand : each.operands) for_each_variable_in(operand, visit);
}

/// Calls `visit(variable)` for each occurrence, by reference unless `literals` are constant.
template <class Body, class Visit>
void for_each_variable(Body& literals, Visit visit) {
  for (auto& each : literals.atoms)
    for (auto& argument : each.arguments)
      if (argument != none) visit(argument);
  for (auto& each : literals.constraints) {
    for_each_variable_in(each.left, visit);
    for_each_variable_in(each.right, visit);
  }
}

/// `bound`, and all that the positive atoms and the equalities give values to.
[[nodiscard]] variable_set grounded(const body& literals, variable_set bound);

enum class relation_role : std::uint8_t { plain, demand, total };

struct compiled_program : schedule {
  std::vector<rule> rules;
  std::vector<relation_role> roles;
  std::vector<std::vector<std::uint32_t>> rules_of;  ///< By head.
  std::vector<std::uint32_t> stratum_of;             ///< `none` without rules.

  std::uint32_t add_relation(std::string called, std::size_t line, std::size_t arity,
                             relation_role role = relation_role::plain);

  /// An atom over a relation that has only the columns of `whole` with a bit in `kept`.
  atom project(const atom& whole, std::uint32_t kept, const rule& within);

 private:
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> projections_;
};

}  // namespace vyre::datalog::detail
