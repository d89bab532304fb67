#include "egraph/proof_forest.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace vyre::egraph::detail {
namespace {

std::vector<node_id> first_nodes_of(const host_history& past) {
  std::vector<node_id> firsts{0};
  firsts.reserve(past.stages.size() + 1);
  for (const host_stage& each : past.stages)
    firsts.push_back(firsts.back() + static_cast<node_id>(each.nodes.size()));
  return firsts;
}

void sort_by_time(std::span<link> links) {
  std::ranges::sort(links, {},
                    [](const link& own) { return std::tie(own.time, own.from, own.to); });
}

}  // namespace

node_sets::node_sets(std::uint32_t nodes) : parents_(nodes) {
  std::iota(parents_.begin(), parents_.end(), node_id{0});
}

node_id node_sets::find(node_id node) {
  while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
  return node;
}

bool node_sets::unite(node_id one, node_id other) {
  one = find(one);
  other = find(other);
  parents_[std::max(one, other)] = std::min(one, other);
  return one != other;
}

template <class Visit>
void proof_forest::for_each_link(Visit visit) const {
  for (std::uint64_t number = 0; number < past_.stages.size(); ++number) {
    const host_stage& own = past_.stages[number];
    const std::uint64_t time = number << 32U;
    for (const std::vector<std::uint32_t>& words : own.rewrites) {
      for (std::size_t at = 0; at < words.size();) {
        const rewrite& used = past_.rewrites[words[at]];
        visit(link{words[at + 1], words[at + 1 + used.left.size()], time, &words[at]});
        at += 1 + used.left.size() + used.right.size();
      }
    }
    for (const axiom& each : own.axioms) visit(link{each.from, each.to, time, nullptr, &each});
    for (const duplicate& each : own.duplicates)
      visit(link{each.node, each.keeper, time + each.round + 1});
  }
}

proof_forest::proof_forest(const host_history& past)
    : past_{past},
      first_nodes_{first_nodes_of(past)},
      classes_{nodes()},
      joined_{nodes()},
      congruent_{nodes()},
      first_links_(nodes() + std::size_t{2}),
      branches_(nodes()),
      has_tree_(nodes()) {
  for_each_link([&](const link& each) { classes_.unite(each.from, each.to); });
  for_each_link([&](const link& each) { ++first_links_[class_of(each.from) + 2]; });
  std::partial_sum(first_links_.begin(), first_links_.end(), first_links_.begin());
  links_.resize(first_links_.back());
  for_each_link([&](const link& each) { links_[first_links_[class_of(each.from) + 1]++] = each; });
}

std::size_t proof_forest::stage_of(node_id node) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(first_nodes_, node) -
                                  first_nodes_.begin() - 1);
}

operator_id proof_forest::op(node_id node) const {
  const std::size_t own = stage_of(node);
  return past_.stages[own].nodes[node - first_nodes_[own]].op;
}

std::span<const node_id> proof_forest::children(node_id node) const {
  const std::size_t own = stage_of(node);
  const packed_row row = past_.stages[own].nodes[node - first_nodes_[own]];
  return std::span{past_.stages[own].children}.subspan(row.first_child, row.arity);
}

node_id proof_forest::oldest_like(node_id node) {
  grow_tree(class_of(node));
  return congruent_.find(node);
}

/// Replaces the links that threads happened to make by ones that only the rounds decide: from each
/// set of congruent nodes to the oldest that a round joins it with.
void proof_forest::order_congruences(std::span<link> links) {
  std::vector<node_id> leaders;
  for (auto first = links.begin(); first != links.end();) {
    const auto end = std::find_if(first, links.end(),
                                  [&](const link& each) { return each.time != first->time; });
    const std::span round{first, end};
    first = end;
    if (!round.front().is_congruence()) continue;
    leaders.clear();
    for (const link& each : round)
      leaders.insert(leaders.end(), {congruent_.find(each.from), congruent_.find(each.to)});
    for (const link& each : round) congruent_.unite(each.from, each.to);
    std::ranges::sort(leaders);
    leaders.erase(std::unique(leaders.begin(), leaders.end()), leaders.end());
    // Each link retired one live node, so as many sets have lost their leader.
    auto next = round.begin();
    for (const node_id leader : leaders) {
      if (const node_id oldest = congruent_.find(leader); oldest != leader)
        *next++ = {leader, oldest, round.front().time};
    }
  }
}

void proof_forest::grow_tree(node_id root) {
  if (has_tree_[root]) return;
  has_tree_[root] = true;
  const auto links =
      std::span{links_}.subspan(first_links_[root], first_links_[root + 1] - first_links_[root]);
  sort_by_time(links);
  order_congruences(links);

  std::vector<crossing> ways;
  for (const link& each : links) {
    if (joined_.unite(each.from, each.to)) ways.insert(ways.end(), {{&each, false}, {&each, true}});
  }
  std::ranges::sort(ways, {}, &crossing::source);
  for (std::vector<node_id> open{root}; !open.empty();) {
    const node_id parent = open.back();
    open.pop_back();
    for (auto way = std::ranges::lower_bound(ways, parent, {}, &crossing::source);
         way != ways.end() && way->source() == parent; ++way) {
      if (way->over == branches_[parent].to_parent) continue;
      branches_[way->target()] = {way->over, branches_[parent].depth + 1};
      open.push_back(way->target());
    }
  }
}

std::vector<crossing> proof_forest::path(node_id from, node_id to) {
  grow_tree(class_of(from));
  std::vector<crossing> up;
  std::vector<crossing> down;
  while (from != to) {
    if (branches_[from].depth >= branches_[to].depth) {
      const link* const over = branches_[from].to_parent;
      from = up.emplace_back(crossing{over, over->to == from}).target();
    } else {
      const link* const over = branches_[to].to_parent;
      to = down.emplace_back(crossing{over, over->from == to}).source();
    }
  }
  up.insert(up.end(), down.rbegin(), down.rend());
  return up;
}

}  // namespace vyre::egraph::detail
