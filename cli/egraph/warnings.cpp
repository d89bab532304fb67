#include "egraph/warnings.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/egraph/detail/binding.hpp>
#include <vyre/io/detail/typed_text.hpp>

namespace vyre::cli {
namespace {

using io::detail::warning;
using vyre::detail::in_quotes;

/// For each operator, whether the e-graph has it or a rewrite can bring it in.
std::vector<bool> operators_in_play(const egraph::ruleset& rules, const io::problem& added,
                                    const io::serialized_egraph& saved) {
  std::vector<bool> in_play(saved.operators.size());
  for (const egraph::operator_id id : saved.graph.operators) in_play[id] = true;
  for (const egraph::operator_id id : added.terms.operators) in_play[id] = true;
  for (const egraph::rewrite& rewrite : rules.rewrites) {
    for (const egraph::pattern_node& node : rewrite.right) {
      if (node.is_variable || std::ranges::count(rewrite.left, node) != 0) continue;
      in_play[node.symbol] = true;
    }
  }
  return in_play;
}

std::vector<std::string> missing_marks(const std::string& path, const egraph::ruleset& rules,
                                       const std::vector<bool>& in_play, const name_table& names) {
  std::set<std::string> variables;
  for (const egraph::rewrite& rewrite : rules.rewrites) {
    variables.insert(rewrite.variables.begin(), rewrite.variables.end());
  }
  if (variables.empty()) {
    return {warning(path, "no rewrite has a variable, so each matches only its own left side",
                    "start a variable with ?, as in (* ?a 1) => ?a")};
  }

  std::vector<std::string> lines;
  const auto lacks_its_mark = [&](const egraph::pattern_node& node) {
    return !node.is_variable && node.arity == 0 && !in_play[node.symbol] &&
           variables.contains(fmt::format("?{}", names[node.symbol]));
  };
  for (const egraph::rewrite& rewrite : rules.rewrites) {
    for (const egraph::condition& guard : rewrite.conditions) {
      egraph::detail::for_each_node(guard, [&](const egraph::pattern_node& node) {
        if (node.is_variable || node.arity != 0 ||
            std::ranges::count(rewrite.variables, fmt::format("?{}", names[node.symbol])) == 0)
          return;
        lines.push_back(warning(path,
                                fmt::format("a guard of {} has {}, which is no variable",
                                            in_quotes(rewrite.name), in_quotes(names[node.symbol])),
                                "start a variable with ?"));
      });
    }
    const auto leaf = std::ranges::find_if(rewrite.left, lacks_its_mark);
    if (leaf == rewrite.left.end()) continue;
    lines.push_back(warning(path,
                            fmt::format("{} cannot match, as {} is no variable and is in no term",
                                        in_quotes(rewrite.name), in_quotes(names[leaf->symbol])),
                            "start a variable with ?"));
  }
  return lines;
}

bool needs_constants(const egraph::condition& guard) {
  using enum egraph::condition::kind;
  return guard.test == is_constant || guard.test == less || guard.test == at_most ||
         std::ranges::any_of(guard.parts, needs_constants);
}

bool needs_constants_at_all(const egraph::ruleset& rules) {
  return rules.prunes || std::ranges::any_of(rules.rewrites, [](const egraph::rewrite& each) {
           return std::ranges::any_of(each.conditions, needs_constants);
         });
}

/// Whether it says more of its nodes than a saturation under `rules` will.
bool has_own_data(const io::serialized_egraph& saved, const egraph::ruleset& rules) {
  const std::vector<double> table = rules.cost_table(saved.operators.size());
  return !saved.class_data.empty() ||
         !std::ranges::equal(
             saved.extraction_costs(), saved.graph.operators,
             [](double own, double given) { return own == 1 || own == given; }, {},
             [&](egraph::operator_id op) { return table[op]; });
}

}  // namespace

std::vector<std::string> saturation_warnings(const egraph_request& request,
                                             const egraph::ruleset& rules, const io::problem& added,
                                             const io::serialized_egraph& saved) {
  const std::string path = request.rewrites.value_or("");
  std::vector<std::string> lines;
  if (!rules.rewrites.empty()) {
    lines = missing_marks(path, rules, operators_in_play(rules, added, saved), saved.operators);
  } else if (rules.folds.empty()) {
    lines = {warning(path, "there are no rewrites", "write NAME: LEFT => RIGHT on each line")};
  }
  if (rules.folds.empty() && needs_constants_at_all(rules)) {
    lines.push_back(warning(path,
                            "without a @fold no leaf is a constant, for @prune, const, < or <=",
                            "add one, such as @fold + add"));
  }
  if (request.graph && has_own_data(saved, rules)) {
    lines.push_back(warning(*request.graph,
                            "saturation keeps no costs, subsumed marks or class data of the file's",
                            "give the costs of operators by @cost"));
  }
  if (request.explain && added.goals.empty()) {
    lines.push_back(warning(request.terms.value_or(""), "there is no goal to explain",
                            "write one as TERM = TERM"));
  }
  return lines;
}

}  // namespace vyre::cli
