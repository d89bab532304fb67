// A group's automata as one, in which positions that are always active together are one node. Words
// become a trie, so the sets of the subset construction stay small however many rules there are.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <vyre/core/detail/interner.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/core/sorting.hpp>
#include <vyre/scan/plan/rule_profile.hpp>
#include <vyre/scan/plan/symbol_classes.hpp>

namespace vyre::scan::detail {

struct merged_automaton {
  struct node {
    std::uint32_t symbols;  ///< An index into `symbol_sets`.
    bool starts;
    lean_vector<position_range> follow;  ///< In no order; they may overlap.
    lean_vector<std::uint32_t> report_codes;
  };

  lean_vector<regex::detail::symbol_set> symbol_sets;
  lean_vector<node> nodes;
};

class automaton_merger {
 public:
  void add(const rule_profile& profile) {
    const automaton& rule = *profile.positions;
    node_of_.resize(rule.size());
    if (sources_.size() < rule.size()) sources_.resize(rule.size());
    entered_from_above_.assign(rule.size(), false);
    for_each_edge_down(
        rule, [&](std::uint32_t /*from*/, std::uint32_t to) { entered_from_above_[to] = true; });
    for (std::uint32_t position = 0; position < rule.size(); ++position) {
      const std::uint32_t node = node_for(rule, position);
      node_of_[position] = node;
      if (rule.positions[position].accepts) {
        merged_.nodes[node].report_codes.push_back(profile.found.code);
      }
      for (const position_range& range : rule.follow(position)) {
        for (std::uint32_t to = std::max(range.first, position + 1); to <= range.last; ++to) {
          sources_[to].push_back(node);
        }
      }
    }
    for_each_edge_down(
        rule, [&](std::uint32_t from, std::uint32_t to) { link(node_of_[from], node_of_[to]); });
  }

  merged_automaton finish() && { return std::move(merged_); }

 private:
  template <class Visit>
  static void for_each_edge_down(const automaton& rule, Visit visit) {
    for (std::uint32_t from = 0; from < rule.size(); ++from) {
      for (const position_range& range : rule.follow(from)) {
        for (std::uint32_t to = range.first; to <= range.last && to < from; ++to) visit(from, to);
      }
    }
  }

  // Positions with the same symbols and the same sources share a node. One that is entered from
  // above has sources not yet known, and gets its own.
  std::uint32_t node_for(const automaton& rule, std::uint32_t position) {
    const regex::detail::position& own = rule.positions[position];
    const auto follow = rule.follow(position);
    const bool loops = std::any_of(follow.begin(), follow.end(), [&](const position_range& to) {
      return to.first <= position && position <= to.last;
    });
    const std::uint32_t symbols = symbol_keys_.intern(words_of(own.symbols));
    if (symbols == merged_.symbol_sets.size()) merged_.symbol_sets.push_back(own.symbols);

    const std::uint32_t fresh = keys_.size();
    lean_vector<std::uint32_t>& key = sources_[position];
    vyre::detail::sort_unique(key);
    const std::size_t source_count = key.size();
    key.push_back(symbols * 4 + (own.starts ? 2 : 0) + (loops ? 1 : 0));
    key.push_back(entered_from_above_[position] ? fresh + 1 : 0);
    const std::uint32_t node = keys_.intern(key);
    if (node == fresh) {
      merged_.nodes.push_back({symbols, own.starts, {}, {}});
      for (std::size_t index = 0; index < source_count; ++index) link(key[index], node);
      if (loops) link(node, node);
    }
    key.clear();
    return node;
  }

  void link(std::uint32_t from, std::uint32_t to) {
    lean_vector<position_range>& follow = merged_.nodes[from].follow;
    if (!follow.empty() && follow.back().last + 1 == to) {
      follow.back().last = to;
    } else {
      follow.push_back({to, to});
    }
  }

  merged_automaton merged_;
  vyre::detail::interner symbol_keys_;
  vyre::detail::interner keys_;
  // Of the rule being added, by position.
  lean_vector<std::uint32_t> node_of_;
  lean_vector<lean_vector<std::uint32_t>> sources_;
  lean_vector<bool> entered_from_above_;
};

inline std::uint64_t edges_in(std::span<const rule_profile* const> rules) {
  std::uint64_t edges = 0;
  for (const rule_profile* rule : rules) {
    for (const position_range& to : rule->positions->follow_ranges) edges += to.last - to.first + 1;
  }
  return edges;
}

/// Takes time and memory in proportion to `edges_in(rules)`.
inline merged_automaton merge_rules(std::span<const rule_profile* const> rules) {
  automaton_merger merger;
  for (const rule_profile* rule : rules) merger.add(*rule);
  return std::move(merger).finish();
}

}  // namespace vyre::scan::detail
