// Automata for following one match at a time, forwards or backwards, with few positions active.
#pragma once

#include <cstdint>
#include <span>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/intervals.hpp>
#include <vyre/scan/plan/lifetimes.hpp>
#include <vyre/scan/report.hpp>

namespace vyre::scan::detail {

/// In a run such as `.{0,200}` each position leads to all the later ones, but the first of them can
/// do whatever the others can: it dominates them. Without the edges to those, one position of the
/// run is active instead of all, and every position still leads to the same ends.
class sparse_automaton {
 public:
  explicit sparse_automaton(const automaton& rule) : links_(rule.size() + 1) {
    links_.back().next_undominated = rule.size();
    for (std::uint32_t position = rule.size(); position-- > 0;) {
      link& own = links_[position];
      for (std::uint32_t distance = min(position, max_distance); distance > 0; --distance) {
        if (dominates(rule, position - distance, position)) own.dominator_distance = distance;
      }
      own.next_undominated =
          is_dominated(position) ? links_[position + 1].next_undominated : position;
    }
    for (std::uint32_t position = 0; position < rule.size(); ++position) {
      for (const position_range range : rule.follow(position)) keep_undominated(range);
      offsets_.push_back(static_cast<std::uint32_t>(targets_.size()));
    }
  }

  [[nodiscard]] bool is_dominated(std::uint32_t position) const {
    return links_[position].dominator_distance != 0;
  }
  [[nodiscard]] std::uint32_t dominator(std::uint32_t position) const {
    return position - links_[position].dominator_distance;
  }

  /// Ascending.
  [[nodiscard]] std::span<const std::uint32_t> follow(std::uint32_t from) const {
    return {targets_.data() + offsets_[from], offsets_[from + 1] - offsets_[from]};
  }

 private:
  /// An assertion after a run splits each of its positions into a few.
  static constexpr std::uint32_t max_distance = 4;

  struct link {
    std::uint32_t dominator_distance = 0;
    std::uint32_t next_undominated = 0;
  };

  // Requiring an edge between the two keeps both off any cut.
  static bool dominates(const automaton& rule, std::uint32_t earlier, std::uint32_t later) {
    const regex::detail::position& strong = rule.positions[earlier];
    const regex::detail::position& weak = rule.positions[later];
    if (!regex::detail::overlaps({later, later}, rule.follow(earlier))) return false;
    if ((weak.accepts && !strong.accepts) || (weak.symbols & ~strong.symbols).any()) return false;
    return regex::detail::includes(rule.follow(earlier), rule.follow(later));
  }

  void keep_undominated(position_range range) {
    for (std::uint32_t to = range.first; to <= range.last;) {
      if (!is_dominated(to) || dominator(to) < range.first) targets_.push_back(to);
      ++to;
      if (to >= range.first + max_distance) to = links_[to].next_undominated;
    }
  }

  lean_vector<link> links_;
  lean_vector<std::uint32_t> offsets_{0};
  lean_vector<std::uint32_t> targets_;
};

}  // namespace vyre::scan::detail
