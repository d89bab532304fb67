// Sparse stepping: following an NFA with few positions active, at the cost of only those.
//
// In a run such as `.{0,200}` each position leads to all the later ones, but the first of them can
// do whatever the others can: it *dominates* them. Without the edges to those, one position of the
// run is active instead of all, and every position still leads to the same ends.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "automata/nfa.hpp"

namespace vyre::automata {

/// An NFA without its edges to dominated positions.
class sparse_nfa : public nfa {
 public:
  explicit sparse_nfa(const nfa& source);

  [[nodiscard]] bool is_dominated(std::uint32_t index) const {
    return dominators_[index].nearest != index;
  }
  /// The position itself if it has none.
  [[nodiscard]] std::uint32_t dominator(std::uint32_t index) const {
    return dominators_[index].nearest;
  }
  /// The end of the chain of dominators.
  [[nodiscard]] std::uint32_t top_dominator(std::uint32_t index) const {
    return dominators_[index].top;
  }

 private:
  struct chain {
    std::uint32_t nearest;
    std::uint32_t top;
  };

  std::vector<chain> dominators_;
};

/// Positions in the order in which they were added. Emptying it takes constant time.
class sparse_set {
 public:
  /// `source` must outlive it.
  explicit sparse_set(const sparse_nfa& source) : source_{&source}, places_(source.size()) {}

  [[nodiscard]] std::span<const std::uint32_t> members() const { return members_; }
  [[nodiscard]] bool has(std::uint32_t index) const {
    return places_[index] < members_.size() && members_[places_[index]] == index;
  }

  void clear() { members_.clear(); }

  void add(std::uint32_t index) {
    if (has(index)) return;
    places_[index] = static_cast<std::uint32_t>(members_.size());
    members_.push_back(index);
  }

  void add_successors(std::uint32_t from) {
    source_->for_each_successor(from, [&](std::uint32_t to) { add(to); });
  }

  /// The members in ascending order, less those that another dominates, which makes sets that lead
  /// to the same ends equal. No position for which `is_special` holds is compared with another.
  template <class IsSpecial>
  void write_essential(std::vector<std::uint32_t>& out, IsSpecial is_special) const {
    out = members_;
    std::ranges::sort(out);
    std::size_t kept = 0;
    for (const std::uint32_t member : out) {
      bool is_covered = false;
      const bool may_be_covered = kept != 0 && out[kept - 1] >= source_->top_dominator(member);
      for (std::uint32_t at = member;
           may_be_covered && !is_covered && source_->is_dominated(at) && !is_special(at);) {
        at = source_->dominator(at);
        is_covered = has(at) && !is_special(at);
      }
      if (!is_covered) out[kept++] = member;
    }
    out.resize(kept);
  }

 private:
  const sparse_nfa* source_;
  std::vector<std::uint32_t> members_;
  std::vector<std::uint32_t> places_;  // By position: where it is in `members_`, if it is.
};

}  // namespace vyre::automata
