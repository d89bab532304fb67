// In `r(x) :- n(x), r(x / 2)`, a new row of `r` does not lead back to its `x`, and would be tried
// with all of `n`. So `n` gives way to a relation that has `x / 2` as a column, and can be looked
// up by it.
#include <algorithm>
#include <string>

#include "datalog/rules/analyses.hpp"

namespace vyre::datalog::detail {
namespace {

/// Whether it is a variable give or take some constants, which the planner undoes by itself.
bool is_offset(const term& each) {
  if (each.is != term::kind::operation) return true;
  const bool has_constant = each.operands[0].is_constant() || each.operands[1].is_constant();
  return each.op <= operation::subtract && has_constant &&
         std::ranges::all_of(each.operands, is_offset);
}

/// An atom that has all the variables of `value`, and not `key`.
atom* source_of(rule& each, const term& value, variable key, const compiled_program& program) {
  for (atom& own : each.atoms) {
    if (own.is_negated || own.has(key) || program.roles[own.relation] != relation_role::plain ||
        own.arguments.size() >= max_arity)
      continue;
    if (value.is_bound(grounded({{own}, {}}, variable_set(each.variables.size())))) return &own;
  }
  return nullptr;
}

}  // namespace

void store_computed_keys(compiled_program& program) {
  std::vector<std::size_t> components = component_numbers(program);
  std::vector<rule> added;
  for (rule& each : program.rules) {
    const auto is_stored = [&](const constraint& own, const term& key, const term& value) {
      const auto is_recursion = [&](const atom& read) {
        return components[read.relation] == components[each.head.relation] && read.has(key.value);
      };
      if (own.test != comparison::equal || !key.is_variable() || is_offset(value) ||
          std::ranges::none_of(each.atoms, is_recursion))
        return false;
      atom* const source = source_of(each, value, key.value, program);
      if (source == nullptr) return false;
      atom keyed{none, source->arguments, source->line, false, source->projection};
      std::erase(keyed.arguments, none);
      keyed.arguments.push_back(key.value);
      keyed.relation =
          program.add_relation(program.relations[source->relation].name + " with a key", own.line,
                               keyed.arguments.size());
      components.push_back(components[source->relation]);
      added.push_back({{{{source->relation, source->arguments, source->line}}, {own}},
                       keyed,
                       each.variables,
                       each.origin});
      *source = std::move(keyed);
      return true;
    };
    if (!each.aggregate)
      std::erase_if(each.constraints, [&](const constraint& own) {
        return is_stored(own, own.left, own.right) || is_stored(own, own.right, own.left);
      });
  }
  program.rules.insert(program.rules.end(), added.begin(), added.end());
}

}  // namespace vyre::datalog::detail
