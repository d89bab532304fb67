// A growing relation is a set of words along one column. A rule that only passes that column's
// values on does the work of 32 rows at once, by intersecting masks.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "datalog/rules/analyses.hpp"

namespace vyre::datalog::detail {
namespace {

/// Words that come from the recursion itself tend to be the fullest.
std::size_t merit_of(const rule& each, const compiled_program& program) {
  const variable carried = word_variable(each, program);
  if (carried == none) return 0;
  const auto is_recursion = [&](const atom& own) { return is_growing(own, each, program); };
  if (std::ranges::any_of(each.atoms,
                          [&](const atom& own) { return is_recursion(own) && own.has(carried); }))
    return 8;
  return std::ranges::any_of(each.atoms, is_recursion) ? 4 : 1;
}

class bit_column_search {
 public:
  bit_column_search(compiled_program& program, const stratum& own) : program_{program} {
    for (const std::uint32_t relation : own.relations) {
      if (program.relations[relation].arity() != 0 &&
          program.roles[relation] != relation_role::demand)
        touching_[relation];
    }
    for (const std::uint32_t relation : own.relations) {
      for (const std::uint32_t number : program.rules_of[relation]) {
        add(relation, number);
        for (const atom& each : program.rules[number].atoms) add(each.relation, number);
      }
    }
  }

  /// Changes one relation at a time while that helps, from the first or the last columns.
  std::size_t climb(bool from_last) {
    for (const auto& [relation, rules] : touching_)
      program_.relations[relation].bit_column =
          from_last ? program_.relations[relation].arity() - 1 : 0;
    for (bool has_risen = true; std::exchange(has_risen, false);) {
      for (const auto& [relation, rules] : touching_) {
        std::uint32_t& column = program_.relations[relation].bit_column;
        const std::uint32_t before = column;
        std::pair best{merit(rules), column};
        for (column = 0; column < program_.relations[relation].arity(); ++column)
          best = std::max(best, {merit(rules), column});
        column = best.second;
        has_risen = has_risen || column != before;
      }
    }
    std::set<std::uint32_t> all;
    for (const auto& [relation, rules] : touching_) all.insert(rules.begin(), rules.end());
    return merit(all);
  }

 private:
  void add(std::uint32_t relation, std::uint32_t rule_number) {
    if (const auto own = touching_.find(relation); own != touching_.end())
      own->second.insert(rule_number);
  }

  [[nodiscard]] std::size_t merit(const std::set<std::uint32_t>& rules) const {
    std::size_t sum = 0;
    for (const std::uint32_t number : rules) sum += merit_of(program_.rules[number], program_);
    return sum;
  }

  compiled_program& program_;
  std::map<std::uint32_t, std::set<std::uint32_t>> touching_;
};

}  // namespace

variable word_variable(const rule& each, const compiled_program& program) {
  const std::uint32_t column = program.relations[each.head.relation].bit_column;
  if (column == none || each.aggregate) return none;
  const variable carried = each.head.arguments[column];
  // A rule for one value can stop at its first match, which a word cannot.
  if (each.head.arguments.size() == 1 &&
      std::ranges::count(each.atoms, false, &atom::is_negated) > 3)
    return none;
  bool is_free = std::ranges::count(each.head.arguments, carried) == 1;
  for (const constraint& own : each.constraints)
    for (const term* side : {&own.left, &own.right})
      for_each_variable_in(*side, [&](variable name) { is_free = is_free && name != carried; });
  // Packing a finished relation into words costs more than one pass over its rows.
  bool pays = each.atoms.size() > 1;
  for (const atom& own : each.atoms) {
    if (!own.has(carried)) continue;
    if (own.is_negated && (own.has(none) || std::ranges::count(own.arguments, carried) > 1))
      return none;
    if (!is_growing(own, each, program)) continue;
    const std::uint32_t its_column = program.relations[own.relation].bit_column;
    if (its_column == none || own.arguments[its_column] != carried) return none;
    pays = true;
  }
  return is_free && pays ? carried : none;
}

void choose_bit_columns(compiled_program& program) {
  for (const stratum& each : program.strata) {
    bit_column_search search{program, each};
    const std::size_t from_first = search.climb(false);
    if (search.climb(true) < from_first) search.climb(false);
  }
}

}  // namespace vyre::datalog::detail
