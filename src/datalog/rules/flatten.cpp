// Makes an aggregate two relations: its *demand*, the values that the rule around it injects, and a
// *total* for each of those, which that rule then joins with. So a recursive rule may aggregate
// too.
#include <algorithm>
#include <string>
#include <tuple>

#include "datalog/rules/divisions.hpp"
#include "datalog/rules/simplify.hpp"
#include "datalog/syntax/refusal.hpp"

namespace vyre::datalog::detail {
namespace {

constexpr std::size_t most_atoms = 256;
constexpr std::size_t most_divisions = 64;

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

  /// Each division and aggregate is under the literals that have been taken before it.
  body flatten(scope whole) {
    std::vector<aggregate_scope> aggregates = std::move(whole.aggregates);
    std::vector<constraint> divisions;
    body taken{std::move(whole.atoms), {}};
    for (constraint& each : whole.constraints)
      (each.is_partial() ? divisions : taken.constraints).push_back(std::move(each));
    while (!aggregates.empty() || !divisions.empty()) {
      const variable_set bound = grounded_by(taken);
      const auto division = std::ranges::min_element(
          divisions, {}, [&](const constraint& each) { return turn_of(each, bound); });
      const bool has_division = division != divisions.end() && turn_of(*division, bound) != none;
      const auto aggregate =
          std::ranges::min_element(aggregates, {}, [&](const aggregate_scope& each) {
            return std::tuple{!are_all_in(each.injected, bound), is_partial(each),
                              each.injected.size()};
          });
      if (aggregate != aggregates.end() && are_all_in(aggregate->injected, bound) &&
          (!has_division || may_guard(*aggregate, *division))) {
        add_aggregate(*aggregate, taken);
        aggregates.erase(aggregate);
      } else if (has_division) {
        add_division(std::move(*division), taken);
        divisions.erase(division);
      } else {
        break;
      }
    }
    if (!aggregates.empty())
      refuse(aggregates[0].line,
             "some aggregates are mutually dependent: each needs another's result",
             "rename the variables that are meant to be their own");
    taken.constraints.insert(taken.constraints.end(), divisions.begin(), divisions.end());
    return taken;
  }

  /// Tests come before what may set a variable, and `none` has to wait.
  static std::uint32_t turn_of(const constraint& each, const variable_set& bound) {
    const bool may_set =
        each.test == comparison::equal && (each.left.is_variable() || each.right.is_variable());
    const auto has_value = [&](const term& side) {
      return side.is_bound(bound) || (may_set && side.is_variable());
    };
    return !has_value(each.left) || !has_value(each.right) ? none : may_set ? 1 : 0;
  }

  /// Otherwise the division goes first, as it may be what joins the aggregate's variables.
  static bool may_guard(const aggregate_scope& each, const constraint& division) {
    std::vector<variable> others = each.injected;
    for (const std::vector<constraint>& failure : failures_of(division)) {
      const body tests{{}, failure};
      for_each_variable(tests, [&](variable name) { std::erase(others, name); });
    }
    return others.empty() && !is_partial(each);
  }

  void add_division(constraint division, body& around) {
    for (const std::vector<constraint>& failure : failures_of(division)) {
      require_at_most(++divisions_, most_divisions, division.line,
                      "divisions by variables in a rule", "split it");
      if (fault_ == none) {
        fault_ =
            program_.add_relation("division by zero in line " + std::to_string(frame_.origin.line),
                                  frame_.origin.line, 0);
        program_.relations[fault_].fault_of = frame_.origin.head;
      }
      body failing = grounded_part(around);
      failing.constraints.insert(failing.constraints.end(), failure.begin(), failure.end());
      add_rule({fault_, {}, division.line}, failing);
    }
    around.constraints.push_back(std::move(division));
  }

  static bool are_all_in(const std::vector<variable>& some, const variable_set& bound) {
    return std::ranges::all_of(some, [&](variable each) { return each == none || bound[each]; });
  }

  /// The literals that wait for nothing that is yet to be taken.
  [[nodiscard]] body grounded_part(body part) const {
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
      add_rule(demand, grounded_part(around));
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
  std::uint32_t fault_ = none;
  std::size_t divisions_ = 0;
};

}  // namespace

void flatten(scoped_rule whole, compiled_program& program) {
  flattener{whole, program}.add(std::move(whole.outer));
}

}  // namespace vyre::datalog::detail
