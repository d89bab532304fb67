// From a clause as written to rules with one head and no `;`, whose names are resolved. An
// aggregate is a scope of its own, which shares some variables with the one around it.
#pragma once

#include <cstddef>
#include <vector>

#include "datalog/rules/declarations.hpp"

namespace vyre::datalog::detail {

struct aggregate_scope;

struct scope : body {
  std::vector<aggregate_scope> aggregates;
};

struct aggregate_scope {
  aggregate_kind kind;
  std::size_t line;
  variable result;
  variable target = none;
  std::vector<variable> injected{};   ///< Their values come from outside.
  std::vector<variable> witnesses{};  ///< Theirs are those at which the least or greatest is found.
  scope inner{};
};

struct scoped_rule {
  atom head;
  scope outer;
  std::vector<variable_info> variables;
};

/// `spare_literals` is what the whole program may still grow by, as its groups are multiplied out.
[[nodiscard]] std::vector<scoped_rule> resolve_scopes(const clause& written,
                                                      const declarations& declared,
                                                      std::size_t& spare_literals);

/// Gives each variable and constraint its type.
void check_types(scoped_rule& checked, const declarations& declared);

/// Adds the rule to `program`, with each aggregate as rules of its own. Checks that every variable
/// has a value.
void flatten(scoped_rule whole, compiled_program& program);

}  // namespace vyre::datalog::detail
