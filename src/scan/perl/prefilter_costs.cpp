#include <vyre/scan/detail/tables/prefilter_costs.hpp>

#include <algorithm>
#include <utility>

namespace vyre::scan::detail::perl {
namespace {

// The host's costs count once for each multiprocessor that could be searching meanwhile.
constexpr std::uint64_t launch_cost = 1U << 16U;
constexpr std::uint64_t plan_cost = 1U << 22U;
constexpr std::uint64_t plan_cost_of_a_rule = 1U << 15U;

/// With few rules the scan costs much of what it can save, so their ends must be rarer.
constexpr std::uint64_t lone_rule_spacing = 2048;
/// A text may have this many times the ends that its sample promised.
constexpr std::uint64_t margin = 2;

/// Of all the rules together. It bounds their memory where the budget does not.
std::uint64_t most_ends_in(std::uint64_t bytes) {
  return std::clamp(bytes / 2, std::uint64_t{1} << 12U, std::uint64_t{1} << 27U);
}

}  // namespace

std::uint64_t prefilter_costs::least_bytes() const {
  return multiprocessors_ * launch_cost / rules_;
}

std::uint64_t prefilter_costs::planning_bytes() const {
  return multiprocessors_ * (plan_cost_of_a_rule + (plan_cost / rules_));
}

std::uint64_t prefilter_costs::dense_spacing() const {
  return std::max(end_cost, lone_rule_spacing / rules_);
}

std::uint64_t prefilter_costs::most_ends(std::uint64_t filtered_rules, std::uint64_t bytes) const {
  return std::min(margin * filtered_rules * ((bytes / dense_spacing()) + 1), most_ends_in(bytes));
}

std::vector<std::size_t> prefilter_costs::sparse_rules(std::span<const std::size_t> ranks,
                                                       const end_counts& counted,
                                                       std::uint64_t room) const {
  std::vector<std::pair<std::uint64_t, std::size_t>> by_ends;
  by_ends.reserve(ranks.size());
  for (const std::size_t rank : ranks) by_ends.emplace_back(counted.by_rule[by_ends.size()], rank);
  std::ranges::sort(by_ends);
  const std::uint64_t samples = ((counted.text_bytes - 1) / counted.sample_bytes) + 1;
  const std::uint64_t most_of_all =
      std::min(room, most_ends_in(counted.text_bytes)) / margin / samples;
  std::vector<std::size_t> chosen;
  std::uint64_t total = 0;
  for (const auto& [ends, rank] : by_ends) {
    total += ends;
    if (ends > counted.sample_bytes / dense_spacing() || total > most_of_all) break;
    chosen.push_back(rank);
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace vyre::scan::detail::perl
