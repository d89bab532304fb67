#include "datalog/rules/simplify.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "datalog/rules/disjoint_sets.hpp"

namespace vyre::datalog::detail {
namespace {

template <class Visit>
void for_each_occurrence(rule& each, Visit visit) {
  for (variable& argument : each.head.arguments) visit(argument);
  if (each.target != none) visit(each.target);
  for_each_variable(each, visit);
}

/// A division by zero is left for the evaluation, which may never get there.
void fold_constants(term& each, column_type type) {
  for (term& operand : each.operands) fold_constants(operand, type);
  if (each.is != term::kind::operation || each.operands[0].is != term::kind::number ||
      each.operands[1].is != term::kind::number)
    return;
  const bool is_signed = type == column_type::number;
  const std::uint32_t a = each.operands[0].value;
  const std::uint32_t b = each.operands[1].value;
  if (!divides_by_zero(each.op, is_signed, a, b))
    each = {.value = calculate(each.op, is_signed, a, b)};
}

void merge_equal_variables(rule& each) {
  disjoint_sets same{each.variables.size()};
  std::erase_if(each.constraints, [&](const constraint& own) {
    if (own.test != comparison::equal || !own.left.is_variable() || !own.right.is_variable() ||
        each.variables[own.left.value].type != each.variables[own.right.value].type)
      return false;
    same.unite(own.left.value, own.right.value);
    return true;
  });
  for_each_occurrence(each, [&](variable& name) {
    std::string& kept = each.variables[same.find(name)].name;
    if (kept.empty()) kept = each.variables[name].name;
    name = same.find(name);
  });
}

/// The constant that each variable is set to, or null.
std::vector<const term*> constants_of(const rule& each) {
  std::vector<const term*> constants(each.variables.size());
  for (const constraint& own : each.constraints) {
    if (own.test != comparison::equal) continue;
    if (own.left.is_variable() && own.right.is_constant()) constants[own.left.value] = &own.right;
    if (own.right.is_variable() && own.left.is_constant()) constants[own.right.value] = &own.left;
  }
  return constants;
}

bool add_as_fact(const rule& each, compiled_program& program) {
  const std::vector<variable>& arguments = each.head.arguments;
  if (!each.atoms.empty() || each.head.relation >= program.declarations.size()) return false;
  const std::vector<const term*> constants = constants_of(each);
  if (std::ranges::count(constants, nullptr) + each.constraints.size() != constants.size() ||
      std::ranges::any_of(arguments, [&](variable name) { return constants[name] == nullptr; }))
    return false;
  stored_relation& relation = program.relations[each.head.relation];
  for (const variable name : arguments) relation.written.push_back(constants[name]->value);
  ++relation.written_rows;
  return true;
}

/// In an atom, a repeated variable becomes a new one and an equality, and one that is used nowhere
/// else becomes `_`.
void tidy_atoms(rule& each) {
  std::vector<std::uint32_t> uses(each.variables.size());
  for_each_occurrence(each, [&](variable name) { ++uses[name]; });
  for (atom& own : each.atoms) {
    for (auto name = own.arguments.begin(); !own.is_negated && name != own.arguments.end();
         ++name) {
      if (*name == none) continue;
      if (uses[*name] == 1 && !each.counts_matches()) {
        *name = none;
      } else if (std::find(own.arguments.begin(), name, *name) != name) {
        const variable_info info = each.variables[*name];
        const auto again = static_cast<variable>(each.variables.size());
        each.constraints.push_back(
            {comparison::equal, term::of(*name), term::of(again), own.line, none, info.type});
        each.variables.push_back(info);
        *name = again;
      }
    }
  }
  // A row of the demand has a total even if it fails that equality.
  if (each.has_demand()) std::ranges::copy(each.atoms[0].arguments, each.head.arguments.begin());
}

void drop_unused_variables(rule& each) {
  std::vector<variable> renamed(each.variables.size(), none);
  std::vector<variable_info> kept;
  for_each_occurrence(each, [&](variable& name) {
    if (renamed[name] == none) {
      renamed[name] = static_cast<variable>(kept.size());
      kept.push_back(std::move(each.variables[name]));
    }
    name = renamed[name];
  });
  each.variables = std::move(kept);
}

/// A part of the body that shares no variable with the rest only has to hold once, so it becomes a
/// relation with no columns. The parts with totals stay, since those are merged in a certain order.
void split_off_conditions(rule& each, compiled_program& program) {
  for (atom& own : each.atoms) {
    const bool asks_for_any = !own.arguments.empty() &&
                              std::ranges::count(own.arguments, none) == std::ssize(own.arguments);
    if (asks_for_any && !own.is_negated && each.atoms.size() > 1 &&
        program.roles[own.relation] == relation_role::plain)
      own = program.project(own, 0, each);
  }
  disjoint_sets parts{each.variables.size()};
  const auto part_of = [&](const body& literal) {
    variable first = none;
    for_each_variable(
        literal, [&](variable name) { first = parts.unite(first == none ? name : first, name); });
    return first;
  };
  for (const constraint& own : each.constraints) part_of({{}, {own}});
  for (const atom& own : each.atoms) part_of({{own}, {}});
  std::set<variable> conditions;
  for (const atom& own : each.atoms)
    if (const variable part = part_of({{own}, {}}); part != none && !own.is_negated)
      conditions.insert(part);
  if (conditions.size() < 2) return;
  for (const variable name : each.head.arguments) conditions.erase(parts.find(name));
  for (const atom& own : each.atoms)
    if (program.roles[own.relation] != relation_role::plain) conditions.erase(part_of({{own}, {}}));

  for (const variable part : conditions) {
    const std::size_t line = each.variables[part].line;
    rule condition{
        {},
        {program.add_relation("condition in line " + std::to_string(line), line, 0), {}, line},
        each.variables,
        each.origin};
    std::erase_if(each.atoms, [&](const atom& own) {
      if (part_of({{own}, {}}) == part) condition.atoms.push_back(own);
      return part_of({{own}, {}}) == part;
    });
    std::erase_if(each.constraints, [&](const constraint& own) {
      if (part_of({{}, {own}}) == part) condition.constraints.push_back(own);
      return part_of({{}, {own}}) == part;
    });
    each.atoms.push_back(condition.head);
    add_simplified(std::move(condition), program);
  }
}

/// What the GYO reduction leaves of each atom's variables: nothing, unless the rule is cyclic.
std::vector<std::set<variable>> cyclic_core(const rule& each) {
  const std::vector<const term*> constants = constants_of(each);
  std::vector<std::set<variable>> edges(each.atoms.size());
  std::vector<std::uint32_t> uses(each.variables.size());
  for (std::size_t index = 0; index < edges.size(); ++index)
    for (const variable name : each.atoms[index].arguments)
      if (name != none && constants[name] == nullptr && !each.atoms[index].is_negated &&
          edges[index].insert(name).second)
        ++uses[name];
  for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
    for (std::set<variable>& edge : edges) {
      const bool is_covered =
          !edge.empty() && std::ranges::any_of(edges, [&](const std::set<variable>& other) {
            return &other != &edge && std::ranges::includes(other, edge);
          });
      const auto erased = std::erase_if(edge, [&](variable name) {
        if (!is_covered && uses[name] > 1) return false;
        --uses[name];
        return true;
      });
      has_shrunk = has_shrunk || erased != 0;
    }
  }
  return edges;
}

/// A join intersects the atoms that have the same variables left, and so never walks a cycle's
/// whole product. An atom with more variables than the cycle's takes part through its projection.
void project_onto_cycles(rule& each, compiled_program& program) {
  const std::vector<std::set<variable>> core = cyclic_core(each);
  const std::vector<const term*> constants = constants_of(each);
  for (std::size_t index = 0; index < core.size(); ++index) {
    const atom whole = each.atoms[index];
    if (core[index].empty() || program.roles[whole.relation] != relation_role::plain) continue;
    std::uint32_t kept = 0;
    bool has_more = false;
    for (std::size_t column = 0; column < whole.arguments.size(); ++column) {
      const variable name = whole.arguments[column];
      const bool is_kept =
          name != none && (core[index].contains(name) || constants[name] != nullptr);
      kept |= is_kept ? 1U << column : 0;
      has_more = has_more || !is_kept;
    }
    if (!has_more) continue;
    each.atoms[index].projection = static_cast<std::uint32_t>(each.atoms.size());
    each.atoms.push_back(program.project(whole, kept, each));
  }
}

}  // namespace

void add_simplified(rule added, compiled_program& program) {
  for (constraint& each : added.constraints) {
    fold_constants(each.left, each.type);
    fold_constants(each.right, each.type);
  }
  merge_equal_variables(added);
  if (add_as_fact(added, program)) return;
  tidy_atoms(added);
  if (!added.counts_matches()) split_off_conditions(added, program);
  project_onto_cycles(added, program);
  drop_unused_variables(added);
  program.rules.push_back(std::move(added));
}

}  // namespace vyre::datalog::detail
