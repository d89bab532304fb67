// Removes the positions that take part in no match.
#include <algorithm>

#include "automata/nfa.hpp"

namespace vyre::automata {
namespace {

/// Finds the useful positions by sweeps in pattern order. A sweep follows every edge but those that
/// close a loop, so two or three nearly always settle the matter.
class useful_positions {
 public:
  explicit useful_positions(const nfa& source) : source_{&source}, marks_(source.size() + 1) {
    settle(&useful_positions::sweep_from_starts, &mark::reached);
    settle(&useful_positions::sweep_from_accepts, &mark::productive);
  }

  [[nodiscard]] bool operator[](std::uint32_t index) const {
    return marks_[index].reached && marks_[index].productive;
  }

 private:
  struct mark {
    bool reached = false;
    bool productive = false;
    std::uint32_t reached_until = 0;    // The furthest end of a reached range that begins here.
    std::uint32_t next_productive = 0;  // The first productive position from here on.
  };

  /// Keeping a position is always safe, so a chain of loops that would take quadratic time to
  /// settle is kept whole.
  void settle(bool (useful_positions::*sweep)(), bool mark::* found) {
    constexpr int max_sweeps = 32;
    for (int count = 0; count < max_sweeps; ++count) {
      if (!(this->*sweep)()) return;
    }
    for (mark& each : marks_) each.*found = true;
  }

  /// Each sweep returns whether another could find more.
  bool sweep_from_starts() {
    bool unsettled = false;
    std::uint32_t until = 0;
    for (std::uint32_t index = 0; index < source_->size(); ++index) {
      mark& own = marks_[index];
      until = std::max(until, own.reached_until);
      if (own.reached || (index >= until && !source_->positions[index].starts)) continue;
      own.reached = true;
      for (const interval range : source_->follow(index)) {
        std::uint32_t& end = marks_[range.first].reached_until;
        end = std::max(end, range.last + 1);
        unsettled = unsettled || range.first <= index;
      }
    }
    return unsettled;
  }

  bool sweep_from_accepts() {
    const std::uint32_t size = source_->size();
    if (marks_[size].next_productive != size) {
      for (mark& each : marks_) each.next_productive = size;
    }
    bool found = false;
    bool missing = false;
    for (std::uint32_t index = size; index-- > 0;) {
      mark& own = marks_[index];
      own.next_productive = marks_[index + 1].next_productive;
      if (!own.productive) {
        own.productive = source_->positions[index].accepts || leads_to_productive(index);
        (own.productive ? found : missing) = true;
      }
      if (own.productive) own.next_productive = index;
    }
    return found && missing;
  }

  [[nodiscard]] bool leads_to_productive(std::uint32_t index) const {
    return std::ranges::any_of(source_->follow(index), [&](interval range) {
      return marks_[range.first].next_productive <= range.last;
    });
  }

  const nfa* source_;
  std::vector<mark> marks_;
};

}  // namespace

nfa trimmed(nfa source) {
  const useful_positions useful{source};
  std::uint32_t first_useless = 0;
  while (first_useless < source.size() && useful[first_useless]) ++first_useless;
  if (first_useless == source.size()) return source;

  std::vector<std::uint32_t> kept_before(source.size() + 1);
  for (std::uint32_t index = 0; index < source.size(); ++index) {
    kept_before[index + 1] = kept_before[index] + (useful[index] ? 1 : 0);
  }
  nfa result;
  result.looks_ahead = source.looks_ahead && kept_before.back() != 0;
  result.positions.reserve(kept_before.back());
  interval_list successors;
  for (std::uint32_t index = 0; index < source.size(); ++index) {
    if (!useful[index]) continue;
    result.positions.push_back(source.positions[index]);
    for (const interval range : source.follow(index)) {
      const std::uint32_t first = kept_before[range.first];
      const std::uint32_t end = kept_before[range.last + 1];
      if (first != end) successors.push_back({first, end - 1});
    }
    result.add_row(successors);
  }
  return result;
}

}  // namespace vyre::automata
