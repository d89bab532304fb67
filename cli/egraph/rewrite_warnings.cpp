#include "egraph/rewrite_warnings.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/io/detail/typed_text.hpp>

namespace vyre::cli {
namespace {

/// For each operator, whether the terms have it or a rewrite can bring it in.
std::vector<bool> operators_in_play(std::span<const egraph::rewrite> rewrites,
                                    const io::serialized_egraph& terms) {
  std::vector<bool> in_play(terms.operators.size());
  for (const egraph::operator_id id : terms.graph.operators) in_play[id] = true;
  for (const egraph::rewrite& rewrite : rewrites) {
    for (const egraph::pattern_node& node : rewrite.right) {
      if (node.is_variable || std::ranges::count(rewrite.left, node) != 0) continue;
      in_play[node.symbol] = true;
    }
  }
  return in_play;
}

}  // namespace

std::vector<std::string> rewrite_warnings(const std::string& path,
                                          std::span<const egraph::rewrite> rewrites,
                                          const io::serialized_egraph& terms) {
  using io::detail::warning;
  using vyre::detail::in_quotes;
  if (rewrites.empty()) {
    return {warning(path, "there are no rewrites", "write NAME: LEFT => RIGHT on each line")};
  }
  std::set<std::string> variables;
  for (const egraph::rewrite& rewrite : rewrites) {
    variables.insert(rewrite.variables.begin(), rewrite.variables.end());
  }
  if (variables.empty()) {
    return {warning(path, "no rewrite has a variable, so each matches only its own left side",
                    "start a variable with ?, as in (* ?a 1) => ?a")};
  }

  std::vector<std::string> lines;
  const std::vector<bool> in_play = operators_in_play(rewrites, terms);
  const auto lacks_its_mark = [&](const egraph::pattern_node& node) {
    return !node.is_variable && node.arity == 0 && !in_play[node.symbol] &&
           variables.contains(fmt::format("?{}", terms.operators[node.symbol]));
  };
  for (const egraph::rewrite& rewrite : rewrites) {
    const auto leaf = std::ranges::find_if(rewrite.left, lacks_its_mark);
    if (leaf == rewrite.left.end()) continue;
    lines.push_back(
        warning(path,
                fmt::format("{} cannot match, as {} is no variable and is in no term",
                            in_quotes(rewrite.name), in_quotes(terms.operators[leaf->symbol])),
                "start a variable with ?"));
  }
  return lines;
}

}  // namespace vyre::cli
