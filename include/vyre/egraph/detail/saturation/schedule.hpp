// Which rewrites an iteration applies, under egg's back-off rule or none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/core/span.hpp>
#include <vyre/egraph/saturation_options.hpp>

namespace vyre::egraph::detail {

class schedule {
 public:
  schedule(std::size_t rules, std::optional<backoff> settings)
      : settings_{settings}, records_(rules) {}

  [[nodiscard]] bool needs_counts() const { return settings_.has_value(); }

  /// For each rule, the count at which it is banned; 0 if it is already. Empty without back-off.
  [[nodiscard]] std::vector<std::uint64_t> limits(std::uint64_t iteration) const;

  /// `counts` has the matches of each rule.
  void ban_over_limit(std::uint64_t iteration, span<const std::uint64_t> counts);

  /// After an iteration that changed nothing. If a rule is banned, the graph may not be saturated,
  /// so all bans are brought forward until one ends. Returns whether there was any.
  bool skip_ahead(std::uint64_t iteration);

 private:
  struct record {
    std::uint64_t banned_until = 0;
    std::uint64_t bans = 0;
  };

  std::optional<backoff> settings_;
  std::vector<record> records_;
};

}  // namespace vyre::egraph::detail
