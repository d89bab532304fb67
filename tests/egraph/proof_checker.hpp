// Replays a proof on plain trees, with no e-graph. It does not test conditions.
#pragma once

#include <gtest/gtest.h>
#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <vyre/egraph/explain.hpp>
#include <vyre/egraph/ruleset.hpp>

#include "egraph/naive_constants.hpp"

namespace vyre::test {

struct tree {
  std::string name;
  bool is_variable = false;
  std::vector<tree> children{};

  friend bool operator==(const tree&, const tree&) = default;
};

struct proof_checker {
  const egraph::ruleset& rules;
  const name_table& names;
  std::vector<std::pair<tree, tree>> unions{};

  [[nodiscard]] tree tree_of(const egraph::pattern& nodes) const {
    std::size_t index = 0;
    return take_tree(nodes, index);
  }

  [[nodiscard]] ::testing::AssertionResult accepts(const egraph::proof& given,
                                                   const egraph::term& left,
                                                   const egraph::term& right) const {
    tree now = tree_of(given.start);
    if (now != tree_of(left)) return ::testing::AssertionFailure() << "it starts elsewhere";
    for (std::size_t index = 0; index < given.steps.size(); ++index) {
      const egraph::proof_step& step = given.steps[index];
      const tree next = tree_of(step.result);
      if (now == next || !(step.is_backward ? leads(step, next, now) : leads(step, now, next)))
        return ::testing::AssertionFailure() << "step " << index << " is no use of " << step.rule;
      now = next;
    }
    return ::testing::AssertionResult{now == tree_of(right)} << "it ends elsewhere";
  }

 private:
  using bindings = std::map<std::string, tree>;

  tree take_tree(const egraph::pattern& nodes, std::size_t& index) const {
    const egraph::pattern_node node = nodes[index++];
    tree made{node.is_variable ? std::to_string(node.symbol) : std::string{names[node.symbol]},
              node.is_variable};
    if (!node.is_variable && node.arity == 0 && !rules.folds.empty() &&
        !constant_name(made.name).empty())
      made.name = constant_name(made.name);
    while (made.children.size() < node.arity) made.children.push_back(take_tree(nodes, index));
    return made;
  }

  static bool fits(const tree& side, const tree& subject, bindings& bound) {
    if (side.is_variable) return bound.try_emplace(side.name, subject).first->second == subject;
    return side.name == subject.name && std::ranges::equal(side.children, subject.children,
                                                           [&](const tree& one, const tree& other) {
                                                             return fits(one, other, bound);
                                                           });
  }

  [[nodiscard]] bool leads_at_top(const egraph::proof_step& step, const tree& from,
                                  const tree& to) const {
    if (step.why == egraph::reason::given)
      return std::ranges::count(unions, std::pair{from, to}) != 0;
    if (step.why == egraph::reason::rewrite) {
      return std::ranges::any_of(rules.rewrites, [&](const egraph::rewrite& each) {
        bindings bound;
        return each.name == step.rule && fits(tree_of(each.left), from, bound) &&
               fits(tree_of(each.right), to, bound);
      });
    }
    std::vector<std::string> operands;
    operands.reserve(from.children.size());
    for (const tree& child : from.children)
      operands.push_back(child.children.empty() ? child.name : "");
    return step.rule == "@fold" && std::ranges::any_of(rules.folds, [&](const egraph::fold& each) {
             return names[each.op] == from.name && tree{naive_fold(each.meaning, operands)} == to;
           });
  }

  [[nodiscard]] bool leads(const egraph::proof_step& step, const tree& from, const tree& to) const {
    if (leads_at_top(step, from, to)) return true;
    if (from.name != to.name || from.children.size() != to.children.size()) return false;
    const auto [one, other] = std::ranges::mismatch(from.children, to.children);
    return std::equal(one + 1, from.children.end(), other + 1) && leads(step, *one, *other);
  }
};

}  // namespace vyre::test
