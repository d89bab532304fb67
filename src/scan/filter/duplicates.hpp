// Two hits of one rule may lead to the same end. This finds how a run can tell that none does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "scan/filter/factors.hpp"

namespace vyre::scan::detail {

class duplicate_analysis {
 public:
  duplicate_analysis(const factor_set& set, const cut_rule& rule)
      : set_{set}, rule_{rule}, factors_{set.factors_of(rule)}, next_{rule.profile->sparse()} {}

  /// The watch with which a run begins at `own`. A rule's factors must come in their order.
  duplicate_watch watch_for(const factor& own) {
    if (own.cut != cut_) watch_ = watch_from(cut_ = own.cut);
    // A factor may bear the mark itself, and is not a later hit of itself.
    const auto letters = set_.letters_of(own);
    if (mark_end_ == 0 || mark_end_ > letters.size()) return watch_;
    duplicate_watch trial = watch_;
    for (const letter each : letters.first(mark_end_)) trial.see(each.byte);
    duplicate_watch result = watch_;
    result.sightings = trial.sees_mark() ? -1 : 0;
    return result;
  }

 private:
  duplicate_watch watch_from(std::uint32_t cut) {
    mark_end_ = 0;
    if (factors_.size() > max_factors || work_ > max_work || shares_a_place(cut))
      return duplicate_watch::always_wary();
    find_reachable(cut);
    std::vector<std::span<const letter>> recurring;
    for (const factor& each : factors_) {
      if (can_recur(set_.letters_of(each))) recurring.push_back(set_.letters_of(each));
      if (work_ > max_work) return duplicate_watch::always_wary();
    }
    if (recurring.empty()) return duplicate_watch::never_wary();

    std::size_t length = sizeof(std::uint32_t);
    for (const auto literal : recurring) length = min(length, literal.size());
    const std::size_t offset = recurring.size() == 1 ? rarest_offset(recurring[0], length) : 0;
    mark_end_ = offset + length;
    duplicate_watch result{.cared_bits = ~std::uint32_t{0} >> (32 - 8 * length)};
    for (const auto& literal : recurring) {
      std::uint32_t mark = 0;
      for (const letter each : literal.subspan(offset, length)) mark = mark << 8U | each.folded();
      if (&literal != recurring.data()) result.cared_bits &= ~(result.mark ^ mark);
      result.mark = mark;
    }
    return result;
  }

  [[nodiscard]] std::size_t rarest_offset(std::span<const letter> literal,
                                          std::size_t length) const {
    const auto frequency_at = [&](std::size_t offset) {
      return set_.model.frequency(literal.subspan(offset, length));
    };
    std::size_t best = 0;
    for (std::size_t offset = 1; offset + length <= literal.size(); ++offset) {
      if (frequency_at(offset) < frequency_at(best)) best = offset;
    }
    return best;
  }

  /// The analysis is quadratic in the factors, and not worth much time.
  static constexpr std::uint64_t max_work = 1U << 19U;
  static constexpr std::size_t max_factors = 512;

  // Whether a later position of the cut can be hit at the same place.
  [[nodiscard]] bool shares_a_place(std::uint32_t cut) const {
    for (const factor& own : factors_) {
      if (own.cut != cut) continue;
      for (const factor& other : factors_) {
        if (other.cut > cut && common_length(set_.letters_of(own), set_.letters_of(other)) ==
                                   min(own.length, other.length)) {
          return true;
        }
      }
    }
    return false;
  }

  // A position is left out if one that dominates it is in.
  void find_reachable(std::uint32_t cut) {
    next_.clear();
    next_.add_successors(cut);
    for (std::size_t index = 0; index < next_.members().size(); ++index)
      next_.add_successors(next_.members()[index]);
    reachable_.clear();
    for (const std::uint32_t position : next_.members()) {
      if (!rule_.profile->sparse().is_dominated(position) ||
          !next_.has(rule_.profile->sparse().dominator(position))) {
        reachable_.push_back(position);
      }
    }
  }

  // Whether a run that has passed the cut can read all of `literal`, as a later hit's run does.
  bool can_recur(std::span<const letter> literal) {
    const nfa& positions = *rule_.profile->positions;
    enabled_ = reachable_;
    for (const letter wanted : literal) {
      bool taken = false;
      work_ += enabled_.size();
      next_.clear();
      for (const std::uint32_t position : enabled_) {
        if (!wanted.is_among(positions.positions[position].symbols)) continue;
        taken = true;
        next_.add_successors(position);
      }
      if (!taken) return false;
      enabled_.assign(next_.members().begin(), next_.members().end());
    }
    return true;
  }

  const factor_set& set_;
  const cut_rule& rule_;
  std::span<const factor> factors_;
  std::uint32_t cut_ = factor::whole_rule;
  duplicate_watch watch_;     // From `cut_`.
  std::size_t mark_end_ = 0;  // In a factor.
  std::vector<std::uint32_t> reachable_;
  std::vector<std::uint32_t> enabled_;
  sparse_set next_;
  std::uint64_t work_ = 0;
};

}  // namespace vyre::scan::detail
