// From a path's expression to its automaton. A search costs nodes times positions, so those
// that act alike are merged.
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
    // A kind with an empty mask cuts the paths through it, and this leaves out their positions.
    const automata::nfa leaves = resolve_assertions(build_nfa(path));

    // A leaf with steps in both directions becomes two positions, and the empty path none.
    std::vector<std::size_t> first_of{first_step};
    for (const automata::position& leaf : leaves.positions) {
      for (const bool inverse : {false, true}) {
        const std::uint64_t kinds = leaf.looks_behind ? 0 : step_kinds(leaf.symbols, inverse);
        if (kinds != 0) positions_.push_back({.kinds = kinds, .inverse = inverse});
      }
      first_of.push_back(positions_.size());
    }
    check_steps(positions_.size() - first_step);

    if (path.top().empty != automata::never) link(start, matched);
    for (std::uint32_t leaf = 0; leaf < leaves.size(); ++leaf) {
      for (std::size_t from = first_of[leaf]; from < first_of[leaf + 1]; ++from) {
        if (leaves.positions[leaf].starts) link(start, from);
        if (leaves.positions[leaf].accepts) link(from, matched);
        for (const automata::interval range : leaves.follow(leaf)) {
          for (std::size_t to = first_of[range.first]; to < first_of[range.last + 1]; ++to)
            link(from, to);
        }
      }
    }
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
