// Columns and variables that pass values to each other are one domain, and share its codes.
#include <algorithm>
#include <numeric>
#include <utility>

#include "datalog/rules/analyses.hpp"
#include "datalog/rules/disjoint_sets.hpp"

namespace vyre::datalog::detail {
namespace {

/// Its nodes are the columns of each relation, and then the variables of each rule.
class domain_finder {
 public:
  explicit domain_finder(compiled_program& program) : program_{program} {
    std::uint32_t nodes = 0;
    for (const stored_relation& each : program.relations)
      first_column_.push_back(std::exchange(nodes, nodes + each.arity()));
    columns_ = nodes;
    for (rule& each : program.rules) {
      if (!program.relations[each.head.relation].is_needed) continue;
      rules_.emplace_back(
          &each, std::exchange(nodes, nodes + static_cast<std::uint32_t>(each.variables.size())));
    }
    sets_ = disjoint_sets{nodes};
    numbers_.assign(nodes, none);
  }

  void assign() {
    for (const auto& [each, first] : rules_) unite(*each, first);
    for (const auto& [each, first] : rules_) describe(*each, first);
    for (std::uint32_t number = 0; number < program_.relations.size(); ++number) {
      stored_relation& each = program_.relations[number];
      for (std::uint32_t column = 0; each.is_needed && column < each.arity(); ++column) {
        const std::uint32_t declared =
            number < program_.declarations.size() ? number : each.facts_of;
        // A relation of the compiler's has had its domains made by its rules.
        each.domains[column] =
            domain_of(first_column_[number] + column,
                      declared != none ? program_.declarations[declared].column_types[column]
                                       : column_type{});
      }
    }
    for (domain& each : program_.domains) {
      std::ranges::sort(each.constants);
      std::vector<std::uint32_t>& constants = each.constants;
      constants.erase(
          each.is_closed ? std::unique(constants.begin(), constants.end()) : constants.begin(),
          constants.end());
    }
  }

 private:
  void unite(const rule& each, std::uint32_t first) {
    const auto add = [&](const atom& own) {
      for (std::uint32_t column = 0; column < own.arguments.size(); ++column)
        if (own.arguments[column] != none)
          sets_.unite(first_column_[own.relation] + column, first + own.arguments[column]);
    };
    add(each.head);
    std::ranges::for_each(each.atoms, add);
  }

  /// A variable of no column has no use for a dictionary.
  std::uint32_t domain_of(std::uint32_t node, column_type type) {
    const std::uint32_t root = sets_.find(node);
    std::uint32_t& number =
        root < columns_ ? numbers_[root] : without_columns_[static_cast<std::size_t>(type)];
    if (number == none) {
      number = static_cast<std::uint32_t>(program_.domains.size());
      program_.domains.push_back({type, root < columns_, {}});
    }
    return number;
  }

  /// A variable that is computed opens its domain, unless an atom has to have its value anyway.
  void describe(rule& each, std::uint32_t first) {
    for (variable name = 0; name < each.variables.size(); ++name)
      each.variables[name].domain = domain_of(first + name, each.variables[name].type);
    const variable_set is_stored = grounded({each.atoms, {}}, variable_set(each.variables.size()));
    const auto domain_for = [&](variable name) -> domain& {
      return program_.domains[each.variables[name].domain];
    };
    const auto add = [&](comparison test, const term& side, const term& other) {
      if (!side.is_variable()) return;
      if (other.is_constant()) {
        domain_for(side.value).constants.push_back(other.value);
      } else if (test == comparison::equal && !is_stored[side.value]) {
        domain_for(side.value).is_closed = false;
      }
    };
    for (const constraint& own : each.constraints) {
      add(own.test, own.left, own.right);
      add(own.test, own.right, own.left);
    }
    if (each.counts_matches()) domain_for(each.head.arguments.back()).is_closed = false;
  }

  compiled_program& program_;
  std::vector<std::uint32_t> first_column_;
  std::uint32_t columns_ = 0;
  std::vector<std::pair<rule*, std::uint32_t>> rules_;
  disjoint_sets sets_{0};
  std::vector<std::uint32_t> numbers_;
  std::uint32_t without_columns_[3]{none, none, none};
};

}  // namespace

void assign_domains(compiled_program& program) {
  domain_finder{program}.assign();
}

}  // namespace vyre::datalog::detail
