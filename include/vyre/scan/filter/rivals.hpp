// Two hits of one rule may lead to the same end. This finds how a run can tell that none does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/filter/factors.hpp>

namespace vyre::scan::detail {

class rival_analysis {
 public:
  rival_analysis(const factor_set& set, const cut_rule& rule)
      : set_{set}, rule_{rule}, factors_{set.factors_of(rule)}, last_seen_(rule.sides.size()) {}

  /// The watch with which a run begins at the cut.
  rival_watch watch() && {
    constexpr std::size_t max_compared = 256;
    if (factors_.size() > max_compared || cuts_can_coincide()) return rival_watch::always_wary();
    lean_vector<std::span<const letter>> recurring;
    for (const factor& each : factors_) {
      if (can_recur(set_.letters_of(each))) recurring.push_back(set_.letters_of(each));
    }
    if (recurring.empty()) return rival_watch::never_wary();

    std::size_t length = sizeof(std::uint32_t);
    for (const auto literal : recurring) length = min(length, literal.size());
    rival_watch result{.cared_bits = ~std::uint32_t{0} >> (32 - 8 * length)};
    for (const auto& literal : recurring) {
      std::uint32_t opening = 0;
      for (const letter each : literal.first(length)) opening = opening << 8U | each.folded();
      if (&literal != recurring.data()) result.cared_bits &= ~(result.opening ^ opening);
      result.opening = opening;
    }
    return result;
  }

 private:
  [[nodiscard]] bool cuts_can_coincide() const {
    for (const factor& one : factors_) {
      for (const factor& other : factors_.first(static_cast<std::size_t>(&one - factors_.data()))) {
        if (one.cut != other.cut && common_length(set_.letters_of(one), set_.letters_of(other)) ==
                                        min(one.length, other.length)) {
          return true;
        }
      }
    }
    return false;
  }

  // Whether a run that has passed the cut can read all of `literal`, as its rival's run does.
  bool can_recur(std::span<const letter> literal) {
    const automaton& positions = *rule_.profile->positions;
    enabled_.clear();
    for (std::uint32_t position = 0; position < positions.size(); ++position) {
      const bool covered = rule_.edges.is_dominated(position) &&
                           rule_.sides[rule_.edges.dominator(position)] == cut_side::after;
      if (rule_.sides[position] == cut_side::after && !covered) {
        enabled_.push_back(position);
      }
    }
    for (const letter wanted : literal) {
      bool taken = false;
      ++round_;
      next_.clear();
      for (const std::uint32_t position : enabled_) {
        if (!wanted.is_among(positions.positions[position].symbols)) continue;
        taken = true;
        for (const std::uint32_t to : rule_.edges.follow(position)) {
          if (last_seen_[to] != round_) next_.push_back(to);
          last_seen_[to] = round_;
        }
      }
      if (!taken) return false;
      enabled_.swap(next_);
    }
    return true;
  }

  const factor_set& set_;
  const cut_rule& rule_;
  std::span<const factor> factors_;
  lean_vector<std::uint32_t> enabled_;
  lean_vector<std::uint32_t> next_;
  lean_vector<std::uint32_t> last_seen_;
  std::uint32_t round_ = 0;
};

}  // namespace vyre::scan::detail
