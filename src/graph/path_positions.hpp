// From a path's expression to its automaton. A search costs nodes times positions, so of those in
// Glushkov's automaton the useless ones are dropped, and those that act alike are merged.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/graph/detail/path_automaton.hpp>

#include "automata/build.hpp"
#include "graph/path_parser.hpp"

namespace vyre::graph::detail {

class path_positions {
 public:
  /// Throws `pattern_error`.
  explicit path_positions(const automata::expression& path) : positions_(first_step) {
    check_steps(path.top().positions);
    const automata::nfa leaves = automata::build_nfa(path);

    // A leaf with steps in both directions becomes two positions.
    std::vector<automata::interval> own{{start, start}};
    for (std::uint32_t leaf = 1; leaf + 1 < leaves.size(); ++leaf) {
      const auto first = static_cast<std::uint32_t>(positions_.size());
      for (const bool inverse : {false, true}) {
        const std::uint64_t kinds = step_kinds(leaves.positions[leaf].symbols, inverse);
        if (kinds != 0) positions_.push_back({.kinds = kinds, .inverse = inverse});
      }
      own.push_back({first, static_cast<std::uint32_t>(positions_.size() - 1)});
    }
    own.push_back({matched, matched});
    check_steps(positions_.size() - first_step);

    for (std::uint32_t leaf = 0; leaf < leaves.size(); ++leaf) {
      leaves.for_each_successor(leaf, [&](std::uint32_t next) {
        for (std::size_t from = own[leaf].first; from <= own[leaf].last; ++from) {
          for (std::size_t to = own[next].first; to <= own[next].last; ++to) link(from, to);
        }
      });
    }
    drop_useless();
    merge_alike();
  }

  [[nodiscard]] path_automaton automaton() const {
    path_automaton result;
    result.positions.emplace_back();
    std::vector<std::size_t> kept{matched};
    for (std::size_t index = first_step; index < positions_.size(); ++index) {
      if (positions_[index].kinds != 0) kept.push_back(index);
    }
    const auto append_followers = [&](std::size_t of, auto& list) {
      for (std::uint32_t number = 0; number < kept.size(); ++number) {
        if (positions_[of].after[kept[number]]) list.push_back(number);
      }
    };
    append_followers(start, result.initial);
    for (std::size_t number = 1; number < kept.size(); ++number) {
      const position& step = positions_[kept[number]];
      result.positions.push_back(
          {.kinds = step.kinds,
           .first_follower = static_cast<std::uint32_t>(result.followers.size()),
           .followers = static_cast<std::uint16_t>(step.after.count()),
           .inverse = step.inverse});
      append_followers(kept[number], result.followers);
    }
    return result;
  }

 private:
  static constexpr std::size_t matched = 0;
  static constexpr std::size_t start = 1;
  static constexpr std::size_t first_step = 2;

  using position_set = std::bitset<first_step + path_limits::steps>;

  struct position {
    std::uint64_t kinds = 0;  ///< None once it is dropped.
    bool inverse = false;
    position_set before{};
    position_set after{};
  };

  static void check_steps(std::size_t steps) {
    if (steps <= path_limits::steps) return;
    automata::refuse_size("the expression has", path_limits::steps, "steps",
                          "use * or + with a depth limit, or search in stages");
  }

  void link(std::size_t from, std::size_t to, bool linked = true) {
    positions_[from].after[to] = linked;
    positions_[to].before[from] = linked;
  }

  void drop(std::size_t index) {
    for (std::size_t other = 0; other < positions_.size(); ++other) {
      link(index, other, false);
      link(other, index, false);
    }
    positions_[index].kinds = 0;
  }

  [[nodiscard]] position_set closure(std::size_t seed, position_set position::* neighbours) const {
    position_set found;
    found[seed] = true;
    for (position_set visited; visited != found;) {
      for (std::size_t index = 0; index < positions_.size(); ++index) {
        if (!found[index] || visited[index]) continue;
        visited[index] = true;
        found |= positions_[index].*neighbours;
      }
    }
    return found;
  }

  /// A kind with an empty mask cuts the paths through it.
  void drop_useless() {
    const position_set useful =
        closure(start, &position::after) & closure(matched, &position::before);
    for (std::size_t index = first_step; index < positions_.size(); ++index) {
      if (!useful[index]) drop(index);
    }
  }

  /// If two positions agree in two of their three parts, one can have the union of the third.
  static bool alike(const position& a, const position& b) {
    if (a.kinds == 0 || b.kinds == 0 || a.inverse != b.inverse) return false;
    return a.kinds == b.kinds ? a.after == b.after || a.before == b.before
                              : a.after == b.after && a.before == b.before;
  }

  void merge_into_an_alike(std::size_t index) {
    for (std::size_t twin = first_step; twin < positions_.size(); ++twin) {
      if (twin == index || !alike(positions_[index], positions_[twin])) continue;
      positions_[twin].kinds |= positions_[index].kinds;
      for (std::size_t other = 0; other < positions_.size(); ++other) {
        if (positions_[index].after[other]) link(twin, other == index ? twin : other);
        if (positions_[index].before[other]) link(other, twin);
      }
      drop(index);
      return;
    }
  }

  /// Common prefixes fold up in ascending order, and common suffixes in descending order.
  void merge_alike() {
    for (std::size_t index = first_step; index < positions_.size(); ++index) {
      merge_into_an_alike(index);
    }
    for (std::size_t index = positions_.size(); index-- > first_step;) merge_into_an_alike(index);
  }

  std::vector<position> positions_;
};

}  // namespace vyre::graph::detail
