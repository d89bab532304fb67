// Which rewrites an iteration applies, under egg's back-off rule or none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/core/span.hpp>
#include <vyre/egraph/saturation_options.hpp>

namespace vyre::egraph::detail {

class schedule {
 public:
  schedule(std::size_t rules, std::optional<backoff> settings)
      : settings_{settings}, records_(rules) {}

  [[nodiscard]] bool needs_counts() const { return settings_.has_value(); }

  /// For each rule, the count at which it is banned; 0 if it is already.
  [[nodiscard]] vyre::detail::lean_vector<std::uint64_t> limits(std::uint64_t iteration) const {
    vyre::detail::lean_vector<std::uint64_t> limits;
    for (const record& rule : records_) {
      limits.push_back(!settings_ ? unlimited
                       : iteration < rule.banned_until
                           ? 0
                           : doubled(settings_->match_limit, rule.bans) + 1);
    }
    return limits;
  }

  void ban_over_limit(std::uint64_t iteration, span<const std::uint64_t> counts) {
    for (std::size_t index = 0; index < records_.size(); ++index) {
      record& rule = records_[index];
      if (counts[index] <= doubled(settings_->match_limit, rule.bans)) continue;
      // Even a ban of no length holds for this iteration, whose matches were not applied.
      rule.banned_until = iteration + vyre::detail::max<std::uint64_t>(
                                          doubled(settings_->ban_length, rule.bans), 1);
      ++rule.bans;
    }
  }

  /// After an iteration that changed nothing. If a rule is banned, the graph may not be saturated,
  /// so all bans are brought forward until one ends. Returns whether there was any.
  bool skip_ahead(std::uint64_t iteration) {
    std::uint64_t wait = unlimited;
    for (const record& rule : records_) {
      if (rule.banned_until > iteration)
        wait = vyre::detail::min(wait, rule.banned_until - iteration);
    }
    for (record& rule : records_) {
      if (rule.banned_until > iteration) rule.banned_until -= wait;
    }
    return wait != unlimited;
  }

 private:
  struct record {
    std::uint64_t banned_until = 0;
    std::uint64_t bans = 0;
  };

  /// Stops short of overflow, here and in the sums above.
  static std::uint64_t doubled(std::uint64_t value, std::uint64_t times) {
    constexpr std::uint64_t most = std::uint64_t{1} << 62U;
    return times >= 62 || value > most >> times ? most : value << times;
  }

  std::optional<backoff> settings_;
  vyre::detail::lean_vector<record> records_;
};

}  // namespace vyre::egraph::detail
