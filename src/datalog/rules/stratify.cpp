// Strata are the strongly connected components of the graph from heads to the relations they read.
#include <algorithm>
#include <string>

#include "datalog/rules/analyses.hpp"
#include "datalog/syntax/refusal.hpp"

namespace vyre::datalog::detail {
namespace {

using dependencies = std::vector<std::vector<std::uint32_t>>;

/// Adds what `start` leads to and is not yet seen to `order`, each after all that it leads to.
void add_in_postorder(const dependencies& edges, std::uint32_t start, std::vector<bool>& is_seen,
                      std::vector<std::uint32_t>& order) {
  if (is_seen[start]) return;
  is_seen[start] = true;
  for (std::vector<std::pair<std::uint32_t, std::size_t>> path{{start, 0}}; !path.empty();) {
    auto& [at, tried] = path.back();
    if (tried == edges[at].size()) {
      order.push_back(at);
      path.pop_back();
    } else if (const std::uint32_t next = edges[at][tried++]; !is_seen[next]) {
      is_seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
}

/// Kosaraju's algorithm. A component comes after those that it reads.
dependencies components_of(const dependencies& reads) {
  dependencies read_by(reads.size());
  for (std::uint32_t head = 0; head < reads.size(); ++head)
    for (const std::uint32_t each : reads[head]) read_by[each].push_back(head);
  std::vector<bool> is_seen(reads.size());
  std::vector<std::uint32_t> order;
  for (auto each = static_cast<std::uint32_t>(reads.size()); each-- > 0;)
    add_in_postorder(read_by, each, is_seen, order);
  is_seen.assign(reads.size(), false);
  dependencies components;
  for (auto each = order.rbegin(); each != order.rend(); ++each) {
    if (is_seen[*each]) continue;
    add_in_postorder(reads, *each, is_seen, components.emplace_back());
    std::ranges::sort(components.back());
  }
  return components;
}

[[noreturn]] void refuse_cycle(const compiled_program& program, const dependencies& reads,
                               const rule& faulty, const atom& read) {
  std::vector<std::uint32_t> reached_from(reads.size(), none);
  std::vector<std::uint32_t> queue{read.relation};
  reached_from[read.relation] = read.relation;
  for (std::size_t at = 0; at < queue.size(); ++at) {
    for (const std::uint32_t next : reads[queue[at]]) {
      if (reached_from[next] != none) continue;
      reached_from[next] = queue[at];
      queue.push_back(next);
    }
  }
  std::vector<std::string> names;
  for (std::uint32_t at = faulty.head.relation;; at = reached_from[at]) {
    if (at < program.declarations.size()) names.push_back(program.relations[at].name);
    if (at == read.relation) break;
  }
  const std::string read_name = names.back();
  std::string cycle = names.front() + (read.is_negated ? " -> !" : " -> ");
  for (; names.size() > 1; names.pop_back()) cycle += names.back() + " -> ";
  refuse(read.line,
         std::string{read.is_negated ? "negation" : "an aggregate"} +
             " through recursion cannot be stratified, in the cycle " + cycle + names.front(),
         "take one rule out of the cycle, so that " + in_quotes(read_name) +
             " is complete before it is " + (read.is_negated ? "negated" : "aggregated"));
}

dependencies reads_of(const compiled_program& program) {
  dependencies reads(program.relations.size());
  for (const rule& each : program.rules)
    for (const atom& read : each.atoms) reads[each.head.relation].push_back(read.relation);
  return reads;
}

void require_stratified(const compiled_program& program, const dependencies& reads) {
  const std::vector<std::size_t> component_of = component_numbers(program);
  for (const rule& each : program.rules) {
    for (const atom& read : each.atoms) {
      const bool is_aggregated =
          each.aggregate && program.roles[read.relation] == relation_role::plain;
      if ((read.is_negated || is_aggregated) &&
          component_of[read.relation] == component_of[each.head.relation])
        refuse_cycle(program, reads, each, read);
    }
  }
}

void add_stratum(compiled_program& program, const dependencies& reads,
                 const std::vector<std::uint32_t>& relations) {
  constexpr std::size_t most_named = 8;
  const auto number = static_cast<std::uint32_t>(program.strata.size());
  stratum& added = program.strata.emplace_back();
  added.relations = relations;
  for (std::size_t index = 0; index < std::min(relations.size(), most_named); ++index)
    added.names += (index == 0 ? "" : ", ") + program.relations[relations[index]].name;
  if (relations.size() > most_named)
    added.names += " and " + std::to_string(relations.size() - most_named) + " more";
  for (const std::uint32_t each : relations) program.stratum_of[each] = number;
  for (const std::uint32_t each : relations) {
    for (const std::uint32_t read : reads[each]) {
      if (program.stratum_of[read] == number) {
        added.is_recursive = true;
      } else {
        program.relations[read].last_reader = number;
      }
    }
  }
}

}  // namespace

std::vector<std::size_t> component_numbers(const compiled_program& program) {
  const dependencies components = components_of(reads_of(program));
  std::vector<std::size_t> numbers(program.relations.size());
  for (std::size_t number = 0; number < components.size(); ++number)
    for (const std::uint32_t each : components[number]) numbers[each] = number;
  return numbers;
}

void stratify(compiled_program& program) {
  const dependencies reads = reads_of(program);
  require_stratified(program, reads);
  program.rules_of.resize(reads.size());
  for (std::uint32_t number = 0; number < program.rules.size(); ++number)
    program.rules_of[program.rules[number].head.relation].push_back(number);

  std::vector<bool> is_needed(reads.size());
  std::vector<std::uint32_t> needed;
  for (std::uint32_t number = 0; number < program.declarations.size(); ++number) {
    const declaration& each = program.declarations[number];
    if (each.prints_size || !each.outputs.empty())
      add_in_postorder(reads, number, is_needed, needed);
  }
  for (std::uint32_t number = 0; number < reads.size(); ++number) {
    const std::uint32_t head = program.relations[number].fault_of;
    if (head != none && is_needed[head]) add_in_postorder(reads, number, is_needed, needed);
  }
  for (const std::uint32_t each : needed) program.relations[each].is_needed = true;
  program.stratum_of.assign(reads.size(), none);
  for (const std::vector<std::uint32_t>& each : components_of(reads))
    if (is_needed[each[0]] && !program.rules_of[each[0]].empty()) add_stratum(program, reads, each);
}

}  // namespace vyre::datalog::detail
