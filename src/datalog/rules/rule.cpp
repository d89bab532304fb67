#include "datalog/rules/rule.hpp"

#include <algorithm>
#include <utility>

#include "datalog/syntax/refusal.hpp"

namespace vyre::datalog::detail {

term term::of(operation op, term left, term right) {
  term applied{.is = kind::operation, .op = op};
  applied.operands.push_back(std::move(left));
  applied.operands.push_back(std::move(right));
  return applied;
}

bool term::is_partial() const {
  if (is != kind::operation) return false;
  const auto value_or = [](const term& operand, std::uint32_t worst) {
    return operand.is == kind::number ? operand.value : worst;
  };
  return divides_by_zero(op, true, value_or(operands[0], 0),
                         value_or(operands[1], op == operation::power ? sign_bit : 0)) ||
         std::ranges::any_of(operands, &term::is_partial);
}

bool term::is_bound(const variable_set& bound) const {
  if (is_variable()) return bound[value];
  return std::ranges::all_of(operands, [&](const term& each) { return each.is_bound(bound); });
}

bool atom::has(variable name) const {
  return std::ranges::find(arguments, name) != arguments.end();
}

variable_set grounded(const body& literals, variable_set bound) {
  for (const atom& each : literals.atoms)
    for (const variable argument : each.arguments)
      if (!each.is_negated && argument != none) bound[argument] = true;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    const auto ground = [&](const term& side, const term& other) {
      if (!side.is_variable() || bound[side.value] || !other.is_bound(bound)) return;
      bound[side.value] = true;
      has_grown = true;
    };
    for (const constraint& each : literals.constraints) {
      if (each.test != comparison::equal) continue;
      ground(each.left, each.right);
      ground(each.right, each.left);
    }
  }
  return bound;
}

std::uint32_t compiled_program::add_relation(std::string called, std::size_t line,
                                             std::size_t arity, relation_role role) {
  require_at_most(arity, max_arity, line,
                  "variables that an aggregate shares with its rule, its result included",
                  "aggregate in a rule of its own");
  stored_relation& added = relations.emplace_back();
  added.name = std::move(called);
  added.line = line;
  added.domains.resize(arity, none);
  roles.push_back(role);
  return static_cast<std::uint32_t>(relations.size() - 1);
}

atom compiled_program::project(const atom& whole, std::uint32_t kept, const rule& within) {
  atom part{none, {}, whole.line};
  rule copy{{{{whole.relation, {}, whole.line}}, {}}, part, {}, within.origin};
  std::string shape;
  for (std::uint32_t column = 0; column < whole.arguments.size(); ++column) {
    const bool is_kept = (kept >> column & 1U) != 0;
    shape += (column == 0 ? "" : ",") + (is_kept ? std::to_string(column + 1) : "_");
    copy.atoms[0].arguments.push_back(is_kept ? static_cast<variable>(copy.variables.size())
                                              : none);
    if (!is_kept) continue;
    part.arguments.push_back(whole.arguments[column]);
    copy.head.arguments.push_back(copy.atoms[0].arguments.back());
    copy.variables.push_back(within.variables[whole.arguments[column]]);
  }
  const auto [known, is_new] = projections_.try_emplace({whole.relation, kept});
  if (is_new) {
    known->second = add_relation(relations[whole.relation].name + '[' + shape + ']', whole.line,
                                 part.arguments.size());
    copy.head.relation = known->second;
    rules.push_back(std::move(copy));
  }
  part.relation = known->second;
  return part;
}

}  // namespace vyre::datalog::detail
