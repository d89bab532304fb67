#include <vyre/egraph/detail/saturation/schedule.hpp>

#include <algorithm>

namespace vyre::egraph::detail {
namespace {

/// Stops short of overflow, here and in the sums below.
std::uint64_t doubled(std::uint64_t value, std::uint64_t times) {
  constexpr std::uint64_t most = std::uint64_t{1} << 62U;
  return times >= 62 || value > most >> times ? most : value << times;
}

}  // namespace

std::vector<std::uint64_t> schedule::limits(std::uint64_t iteration) const {
  std::vector<std::uint64_t> limits;
  if (!settings_) return limits;
  limits.reserve(records_.size());
  for (const record& rule : records_) {
    limits.push_back(
        iteration < rule.banned_until ? 0 : doubled(settings_->match_limit, rule.bans) + 1);
  }
  return limits;
}

void schedule::ban_over_limit(std::uint64_t iteration, span<const std::uint64_t> counts) {
  for (std::size_t index = 0; index < records_.size(); ++index) {
    record& rule = records_[index];
    if (counts[index] <= doubled(settings_->match_limit, rule.bans)) continue;
    // Even a ban of no length holds for this iteration, whose matches were not applied.
    rule.banned_until =
        iteration + std::max<std::uint64_t>(doubled(settings_->ban_length, rule.bans), 1);
    ++rule.bans;
  }
}

bool schedule::skip_ahead(std::uint64_t iteration) {
  std::uint64_t wait = unlimited;
  for (const record& rule : records_) {
    if (rule.banned_until > iteration) wait = std::min(wait, rule.banned_until - iteration);
  }
  for (record& rule : records_) {
    if (rule.banned_until > iteration) rule.banned_until -= wait;
  }
  return wait != unlimited;
}

}  // namespace vyre::egraph::detail
