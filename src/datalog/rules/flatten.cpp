// Makes an aggregate two relations: its *demand*, the values that the rule around it injects, and a
// *total* for each of those, which that rule then joins with. So a recursive rule may aggregate
// too.
#include <algorithm>
#include <string>

#include "datalog/rules/scopes.hpp"
#include "datalog/rules/simplify.hpp"
#include "datalog/syntax/refusal.hpp"

namespace vyre::datalog::detail {
namespace {

constexpr std::size_t most_atoms = 256;

class flattener {
 public:
  flattener(scoped_rule& whole, compiled_program& program)
      : program_{program},
        frame_{{}, whole.head, std::move(whole.variables), {whole.head.line, whole.head.relation}} {
  }

  void add(scope outer) && {
    const body literals = flatten(std::move(outer));
    require_grounded(literals, frame_.head.arguments);
    add_rule(frame_.head, literals);
  }

 private:
  void add_rule(const atom& head, const body& literals, const aggregate_scope* of = nullptr) {
    require_at_most(literals.atoms.size(), most_atoms, frame_.origin.line, "atoms in a rule",
                    "split it");
    rule made{literals, head, frame_.variables, frame_.origin};
    if (of != nullptr) {
      made.aggregate = of->kind;
      made.target = of->target;
    }
    add_simplified(std::move(made), program_);
  }

  [[nodiscard]] variable_set grounded_by(const body& literals) const {
    return grounded(literals, variable_set(frame_.variables.size()));
  }

  void require_grounded(const body& literals, const std::vector<variable>& results) const {
    const variable_set bound = grounded_by(literals);
    const auto check = [&](variable each) {
      // What the compiler named lacks a value only if something of the writer's does.
      const variable_info& info = frame_.variables[each];
      if (bound[each] || info.name.empty()) return;
      refuse(info.line, "the variable " + in_quotes(info.name) + " is ungrounded",
             "make it an argument of an atom that is not negated, or set it with =");
    };
    for (const variable each : results)
      if (each != none) check(each);
    for_each_variable(literals, check);
  }

  body flatten(scope whole) {
    std::vector<aggregate_scope> pending = std::move(whole.aggregates);
    while (!pending.empty()) {
      const variable_set bound = grounded_by(whole);
      const auto ready = std::ranges::find_if(
          pending, [&](const aggregate_scope& each) { return are_all_in(each.injected, bound); });
      if (ready == pending.end())
        refuse(pending[0].line,
               "some aggregates are mutually dependent: each needs another's result",
               "rename the variables that are meant to be their own");
      add_aggregate(*ready, whole);
      pending.erase(ready);
    }
    return {std::move(whole.atoms), std::move(whole.constraints)};
  }

  static bool are_all_in(const std::vector<variable>& some, const variable_set& bound) {
    return std::ranges::all_of(some, [&](variable each) { return each == none || bound[each]; });
  }

  /// The literals that need no later aggregate. A division may rely on one to guard it, so those
  /// are left out if they can be.
  [[nodiscard]] body demand_of(const aggregate_scope& each, const body& around) const {
    body part = around;
    std::erase_if(part.constraints, [](const constraint& own) { return own.is_partial(); });
    if (!are_all_in(each.injected, grounded_by(part))) part = around;
    const variable_set bound = grounded_by(part);
    std::erase_if(part.atoms, [&](const atom& own) { return !are_all_in(own.arguments, bound); });
    std::erase_if(part.constraints, [&](const constraint& own) {
      return !own.left.is_bound(bound) || !own.right.is_bound(bound);
    });
    return part;
  }

  void add_aggregate(aggregate_scope& each, body& around) {
    const std::string place = " in line " + std::to_string(each.line);
    const bool has_joins = !each.inner.aggregates.empty() ||
                           std::ranges::count(each.inner.atoms, false, &atom::is_negated) > 1;
    if (!each.injected.empty()) {
      const atom demand{program_.add_relation("demand" + place, each.line, each.injected.size(),
                                              relation_role::demand),
                        each.injected, each.line};
      add_rule(demand, demand_of(each, around));
      each.inner.atoms.insert(each.inner.atoms.begin(), demand);
    }
    body inner = flatten(std::move(each.inner));
    require_grounded(inner, {each.target});
    require_grounded(inner, each.witnesses);

    atom total{program_.add_relation("total" + place, each.line, each.injected.size() + 1,
                                     relation_role::total),
               each.injected, each.line};
    total.arguments.push_back(each.result);
    around.atoms.push_back(total);
    if (!each.witnesses.empty()) {
      around.atoms.insert(around.atoms.end(), inner.atoms.begin(), inner.atoms.end());
      around.constraints.insert(around.constraints.end(), inner.constraints.begin(),
                                inner.constraints.end());
      around.constraints.push_back({comparison::equal, term::of(each.target), term::of(each.result),
                                    each.line, none, frame_.variables[each.target].type});
      require_at_most(around.atoms.size(), most_atoms, each.line, "atoms in a rule", "split it");
    }
    if (each.kind >= aggregate_kind::min) {
      total.arguments.back() = each.target;
    } else {
      // In Soufflé, a sum over a join takes no account of the columns under `_`.
      for (atom& own : inner.atoms)
        if (!own.is_negated && own.has(none))
          own = each.kind == aggregate_kind::sum && has_joins ? without_wildcards(own)
                                                              : with_names(own);
    }
    add_rule(total, inner, &each);
  }

  atom without_wildcards(const atom& whole) {
    std::uint32_t kept = 0;
    for (std::size_t column = 0; column < whole.arguments.size(); ++column)
      if (whole.arguments[column] != none) kept |= 1U << column;
    return program_.project(whole, kept, frame_);
  }

  atom with_names(atom whole) {
    for (std::size_t column = 0; column < whole.arguments.size(); ++column) {
      if (whole.arguments[column] != none) continue;
      whole.arguments[column] = static_cast<variable>(frame_.variables.size());
      frame_.variables.push_back(
          {"_", whole.line, program_.declarations[whole.relation].column_types[column]});
    }
    return whole;
  }

  compiled_program& program_;
  rule frame_;  // All but a body.
};

}  // namespace

void flatten(scoped_rule whole, compiled_program& program) {
  flattener{whole, program}.add(std::move(whole.outer));
}

}  // namespace vyre::datalog::detail
