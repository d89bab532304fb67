// Equality saturation by recursive matching on the host, and a test of whether two closed e-graphs
// are the same but for the names of their new classes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vyre/core/name_table.hpp>
#include <vyre/egraph/ruleset.hpp>
#include <vyre/egraph/saturation_options.hpp>

#include "egraph/host_egraph.hpp"
#include "egraph/naive_matching.hpp"

namespace vyre::test {

class naive_saturation {
 public:
  using guard = std::function<bool(std::uint32_t rewrite, const host_egraph& graph,
                                   const numbers& variables)>;

  naive_saturation(host_egraph start, std::vector<egraph::rewrite> rewrites,
                   const egraph::saturation_options& options, const guard& allows = {})
      : naive_saturation{std::move(start), {std::move(rewrites)}, {}, options, allows} {}

  naive_saturation(host_egraph start, egraph::ruleset rules, name_table names,
                   const egraph::saturation_options& options, const guard& allows = {})
      : graph{std::move(start)},
        rules_{std::move(rules)},
        names_{std::move(names)},
        goals_(options.goals.begin(), options.goals.end()),
        banned_until_(rules_.rewrites.size()),
        bans_(rules_.rewrites.size()) {
    rename_constants();
    class_map = graph.close();
    settle();
    while (!saturated && !has_conflict && !has_proved() && iterations < options.iterations)
      iterate(options.backoff, allows);
  }

  host_egraph graph;
  numbers class_map;
  std::uint64_t iterations = 0;
  bool saturated = false;
  bool has_conflict = false;
  std::vector<bool> proved;

  [[nodiscard]] bool has_proved() const {
    return !proved.empty() && std::ranges::count(proved, false) == 0;
  }

  /// Extends the map of the first classes node by node. It must end as a bijection.
  [[nodiscard]] bool is_same_as(host_egraph other, const numbers& other_class_map) const {
    std::map<std::pair<std::uint32_t, numbers>, class_id> owners;
    for (const host_node& node : graph.nodes) owners[{node.op, node.children}] = node.owner;
    numbers names(other.classes, egraph::none);
    for (std::size_t id = 0; id < class_map.size(); ++id)
      names[other_class_map[id]] = class_map[id];
    for (bool changed = true; std::exchange(changed, false);) {
      for (host_node node : other.nodes) {
        for (class_id& child : node.children) child = names[child];
        const auto found = owners.find({node.op, node.children});
        if (names[node.owner] != egraph::none || found == owners.end()) continue;
        names[node.owner] = found->second;
        changed = true;
      }
    }
    other.rename(names);
    bool same = other.classes == graph.classes && other.sorted_nodes() == graph.nodes;
    for (std::size_t id = 0; id < class_map.size(); ++id)
      same = same && names[other_class_map[id]] == class_map[id];
    return same;
  }

 private:
  [[nodiscard]] std::string constant_named(egraph::operator_id op) const {
    return rules_.folds.empty() ? "" : constant_name(std::string{names_[op]});
  }

  [[nodiscard]] naive_matching matching() const {
    naive_matching made{graph, {}};
    for (std::uint32_t op = 0; op < names_.size(); ++op)
      made.constants.push_back(constant_named(op));
    return made;
  }

  void rename(egraph::operator_id& op) {
    if (const std::string name = constant_named(op); !name.empty()) op = names_.add(name);
  }

  void rename(pattern& side) {
    for (egraph::pattern_node& node : side) {
      if (!node.is_variable && node.arity == 0) rename(node.symbol);
    }
  }

  void rename(egraph::condition& each) {
    for (pattern& side : each.operands) rename(side);
    for (egraph::condition& part : each.parts) rename(part);
  }

  void rename_constants() {
    for (host_node& node : graph.nodes) {
      if (node.children.empty()) rename(node.op);
    }
    for (egraph::goal& each : goals_) rename(each.right);
    for (egraph::rewrite& each : rules_.rewrites) {
      rename(each.left);
      rename(each.right);
      for (egraph::condition& condition : each.conditions) rename(condition);
    }
  }

  /// Makes `next` the graph, and returns whether it is another.
  bool move_to(host_egraph next, const std::vector<std::pair<class_id, class_id>>& unions) {
    const numbers became = next.close(unions);
    for (class_id& id : class_map) id = became[id];
    const bool changed = next.classes != graph.classes || next.nodes != graph.nodes;
    graph = std::move(next);
    return changed;
  }

  /// Folds one level of nodes.
  bool fold() {
    const naive_matching known = matching();
    host_egraph next = graph;
    std::vector<std::pair<class_id, class_id>> unions;
    for (const host_node& node : graph.nodes) {
      const std::string own = known.constant_of(node);
      has_conflict = has_conflict || (!own.empty() && own != known.constant_of(node.owner));
      std::vector<std::string> operands;
      operands.reserve(node.children.size());
      for (const class_id child : node.children) operands.push_back(known.constant_of(child));
      for (const egraph::fold& each : rules_.folds) {
        const std::string made = each.op == node.op ? naive_fold(each.meaning, operands) : "";
        if (!made.empty()) unions.emplace_back(node.owner, next.add(names_.add(made)));
      }
    }
    return !has_conflict && move_to(std::move(next), unions);
  }

  void settle() {
    while (!rules_.folds.empty() && fold()) {
    }
    proved.clear();
    for (const egraph::goal& each : goals_)
      proved.push_back(!matching().match(each.right, class_map[each.left], {{}}).empty());
  }

  static class_id build(host_egraph& into, const pattern& side, std::size_t& index,
                        const numbers& variables) {
    const egraph::pattern_node node = side[index++];
    if (node.is_variable) return variables[node.symbol];
    numbers children(node.arity);
    for (class_id& child : children) child = build(into, side, index, variables);
    return into.add(node.symbol, children);
  }

  void iterate(const std::optional<egraph::backoff>& backoff, const guard& allows) {
    const std::vector<egraph::rewrite>& rewrites = rules_.rewrites;
    const naive_matching known = matching();
    const std::uint64_t now = iterations++;
    host_egraph next = graph;
    std::vector<std::pair<class_id, class_id>> unions;
    for (std::uint32_t rule = 0; rule < rewrites.size(); ++rule) {
      if (now < banned_until_[rule]) continue;
      std::vector<std::pair<class_id, numbers>> matches;
      for (class_id root = 0; root < graph.classes; ++root) {
        if (std::ranges::count(graph.nodes, root, &host_node::owner) == 0) continue;
        const numbers unbound(rewrites[rule].variables.size(), egraph::none);
        for (const numbers& bound :
             known.match(rewrites[rule].left, root, {unbound}, rules_.prunes)) {
          for (const numbers& whole : known.satisfy(rewrites[rule].conditions, bound))
            matches.emplace_back(root, whole);
        }
      }
      if (backoff && matches.size() > backoff->match_limit << bans_[rule]) {
        banned_until_[rule] = now + (backoff->ban_length << bans_[rule]++);
        continue;
      }
      for (const auto& [root, bound] : matches) {
        std::size_t index = 0;
        if (!allows || allows(rule, graph, bound))
          unions.emplace_back(root, build(next, rewrites[rule].right, index, bound));
      }
    }
    saturated = !move_to(std::move(next), unions);
    settle();

    std::uint64_t wait = unlimited;
    for (const std::uint64_t until : banned_until_)
      wait = until > now ? std::min(wait, until - now) : wait;
    if (!saturated || wait == unlimited) return;
    for (std::uint64_t& until : banned_until_) until -= until > now ? wait : 0;
    saturated = false;
  }

  egraph::ruleset rules_;
  name_table names_;
  std::vector<egraph::goal> goals_;
  std::vector<std::uint64_t> banned_until_;
  std::vector<std::uint64_t> bans_;
};

}  // namespace vyre::test
