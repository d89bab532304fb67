// Sorts the carriers of a group into classes that never meet, so that one guess can follow a member
// of every class at once. Different rules never meet; nor do the phases of `(a{251})*`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include <vyre/scan/detail/tables/engine_tables.hpp>

#include "scan/engines/lifetimes.hpp"

namespace vyre::scan::detail {

/// Union-find that also knows how many steps each position stands after its root, up to a period:
/// the greatest common divisor of the ways in which those counts disagree.
class phase_forest {
 public:
  struct place {
    std::uint32_t root;
    std::int64_t steps;
  };

  explicit phase_forest(std::uint32_t size) : places_(size), periods_(size) {
    for (std::uint32_t node = 0; node < size; ++node) places_[node].root = node;
  }

  place find(std::uint32_t node) {
    std::int64_t steps = 0;
    for (; places_[node].root != node; node = places_[node].root) {
      const place above = places_[places_[node].root];
      places_[node] = {above.root, places_[node].steps + above.steps};
      steps += places_[node].steps;
    }
    return {node, steps};
  }

  /// Notes that `to` stands `steps` after `from`.
  void tie(std::uint32_t from, std::uint32_t to, std::int64_t steps) {
    const place left = find(from);
    const place right = find(to);
    const std::int64_t gap = left.steps + steps - right.steps;
    if (left.root != right.root) places_[right.root] = {left.root, gap};
    periods_[left.root] =
        std::gcd(periods_[left.root], left.root == right.root ? gap : periods_[right.root]);
  }

  [[nodiscard]] std::uint32_t period(std::uint32_t root) const {
    return static_cast<std::uint32_t>(std::max<std::int64_t>(1, periods_[root]));
  }

 private:
  std::vector<place> places_;
  std::vector<std::int64_t> periods_;
};

struct carrier_classes {
  std::vector<carrier_phase> phases;                ///< By position in the group.
  std::vector<std::vector<std::uint32_t>> members;  ///< By class.

  /// Adds a rule whose positions begin at `first_position` of the group.
  void add(const nfa& rule, std::uint32_t first_position) {
    const std::vector<lifetime> lifetimes = lifetimes_of(rule);
    phase_forest forest = tie_carriers(rule, lifetimes);
    constexpr std::uint32_t unseen = ~std::uint32_t{0};
    std::vector<std::uint32_t> first_class(rule.size(), unseen);
    for (std::uint32_t position = 0; position < rule.size(); ++position) {
      if (lifetimes[position] != lifetime::carrier) continue;
      const auto [root, steps] = forest.find(position);
      const std::uint32_t period = forest.period(root);
      if (first_class[root] == unseen) {
        first_class[root] = static_cast<std::uint32_t>(members.size());
        members.resize(members.size() + period);
      }
      const auto phase = static_cast<std::uint32_t>((steps % period + period) % period);
      phases[first_position + position] = {first_class[root], period, phase};
      members[first_class[root] + phase].push_back(first_position + position);
    }
  }

 private:
  static phase_forest tie_carriers(const nfa& rule, const std::vector<lifetime>& lifetimes) {
    const std::uint32_t size = rule.size();
    std::vector<std::uint32_t> next_carrier(size + 1, size);
    for (std::uint32_t position = size; position-- > 0;) {
      next_carrier[position] =
          lifetimes[position] == lifetime::carrier ? position : next_carrier[position + 1];
    }
    // The carriers of one range are all in one phase: tie the source to the first, and them to
    // each other afterwards.
    phase_forest forest{size};
    std::vector<std::uint32_t> level_until(size);
    for (std::uint32_t from = next_carrier[0]; from < size; from = next_carrier[from + 1]) {
      for (const interval& to : rule.follow(from)) {
        const std::uint32_t first = next_carrier[to.first];
        if (first > to.last) continue;
        forest.tie(from, first, 1);
        level_until[first] = std::max(level_until[first], to.last);
      }
    }
    for (std::uint32_t at = next_carrier[0], until = 0; at < size; at = next_carrier[at + 1]) {
      until = std::max(until, level_until[at]);
      if (next_carrier[at + 1] <= until) forest.tie(at, next_carrier[at + 1], 0);
    }
    return forest;
  }
};

}  // namespace vyre::scan::detail
