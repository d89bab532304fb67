// Automata for following one match at a time, forwards or backwards, with few positions active.
#pragma once

#include <cstdint>
#include <span>

#include <vyre/core/checked.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/intervals.hpp>
#include <vyre/scan/plan/lifetimes.hpp>
#include <vyre/scan/report.hpp>

namespace vyre::scan::detail {

using regex::detail::interval_list;

/// The automaton of the mirrored matches, in which position p becomes `size() - 1 - p`.
inline automaton reversed(const automaton& rule) {
  // A sweep over the rows that visits only the targets in which neighbouring rows differ.
  const std::uint32_t size = rule.size();
  lean_vector<interval_list> rows(size);
  interval_list changed;
  std::span<const position_range> previous;
  for (std::uint32_t mirrored = 0; mirrored <= size; ++mirrored) {
    const auto current = mirrored < size ? rule.follow(size - 1 - mirrored) : decltype(previous){};
    const auto for_each_only_in = [&](auto these, auto those, auto visit) {
      changed.clear();
      for (const position_range range : these) append_difference(range, those, changed);
      for (const position_range range : changed) {
        for (std::uint32_t to = range.first; to <= range.last; ++to) visit(rows[to]);
      }
    };
    for_each_only_in(current, previous, [&](interval_list& row) { row.push_back({mirrored, 0}); });
    for_each_only_in(previous, current,
                     [&](interval_list& row) { row.back().last = mirrored - 1; });
    previous = current;
  }
  automaton result;
  for (std::uint32_t position = size; position-- > 0;) {
    const regex::detail::position& own = rule.positions[position];
    result.positions.push_back({own.symbols, own.accepts, own.starts});
    result.follow_ranges.append(rows[position]);
    result.follow_offsets.push_back(static_cast<std::uint32_t>(result.follow_ranges.size()));
  }
  return result;
}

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
    const auto leads_to = [&](position_range range) {
      const auto rest = regex::detail::intervals_from(rule.follow(earlier), range.first);
      return !rest.empty() && rest[0].first <= range.first && range.last <= rest[0].last;
    };
    if (!leads_to({later, later}) || (weak.accepts && !strong.accepts)) return false;
    if ((weak.symbols & ~strong.symbols).any()) return false;
    bool covered = true;
    for (const position_range range : rule.follow(later)) covered = covered && leads_to(range);
    return covered;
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
