// Divides a rule's edges among the means of a bit-parallel step: carries, loops and jumps.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <vyre/scan/detail/tables/engine_tables.hpp>

#include "automata/nfa.hpp"

namespace vyre::scan::detail {

using namespace automata;

class edge_split {
 public:
  explicit edge_split(const nfa& rule) : rule_{rule}, roles_(rule.size()) {
    // `shared_reach` is the last position to which everything carried into this one has an edge.
    std::uint32_t shared_reach = 0;
    for (std::uint32_t position = 0; position < rule.size(); ++position) {
      role& own = roles_[position];
      own.optional = shared_reach > position;
      std::uint32_t reach = 0;
      for (const interval& to : rule.follow(position)) {
        own.loops = own.loops || (to.first <= position && position <= to.last);
        if (to.first <= position + 1 && position < to.last) reach = to.last;
      }
      own.advances = reach != 0;
      if (!own.optional) {
        shared_reach = reach;
      } else if (own.advances) {
        shared_reach = std::min(shared_reach, reach);
      }
    }
    for (std::uint32_t position = rule.size(); position-- > 0;) {
      const bool passes = position + 1 < rule.size() && roles_[position + 1].optional;
      roles_[position].carry_end = passes ? roles_[position + 1].carry_end : position + 1;
    }
  }

  [[nodiscard]] bool advances(std::uint32_t position) const { return roles_[position].advances; }
  [[nodiscard]] bool optional(std::uint32_t position) const { return roles_[position].optional; }
  [[nodiscard]] bool loops(std::uint32_t position) const { return roles_[position].loops; }

  /// Calls `visit(range)` for the successors that neither a carry nor a loop reaches.
  template <class Visit>
  void for_each_jump(std::uint32_t from, Visit visit) const {
    const std::uint32_t covered = advances(from) ? roles_[from].carry_end : from;
    for (const interval& to : rule_.follow(from)) {
      if (to.first < from) visit(interval{to.first, std::min(to.last, from - 1)});
      if (to.last > covered) visit(interval{std::max(to.first, covered + 1), to.last});
    }
  }

  /// The cheapest step that follows every edge and invents none.
  [[nodiscard]] step_kind step() const {
    step_kind kind = step_kind::shift;
    for (std::uint32_t position = 0; position < rule_.size(); ++position) {
      if (optional(position) || loops(position)) kind = step_kind::skip;
      // The cheaper steps advance from every position, which only a start can absorb.
      const bool absorbs = rule_.positions[position].starts && !optional(position);
      bool general = !absorbs && (position == 0 || !advances(position - 1));
      for_each_jump(position, [&](interval /*to*/) { general = true; });
      if (general) return step_kind::general;
    }
    return kind;
  }

 private:
  struct role {
    bool advances = false;
    bool optional = false;
    bool loops = false;
    std::uint32_t carry_end = 0;  ///< The last position that a carry out of this one enters.
  };

  const nfa& rule_;
  std::vector<role> roles_;
};

}  // namespace vyre::scan::detail
