#include <vyre/scan/detail/tables/coded_ids.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/scan/detail/tables/choice_graph.hpp>

#include "scan/perl/code/code_image.hpp"

namespace vyre::scan::detail::perl {

coded_ids::coded_ids(const program& rules, const compiled_code& code) {
  for (std::size_t rank = 0; rank < code.rules.size(); ++rank) {
    const std::uint32_t id = code.rules[rank].id;
    if (!ids.empty() && ids.back() == id) continue;
    ids.push_back(id);
    first_rules.push_back(rank);
    if (std::ranges::binary_search(rules.single_match_ids(), id)) single_match_ids.push_back(id);
  }
  first_rules.push_back(code.rules.size());
}

void coded_ids::plan_streams(const compiled_code& code) {
  if (!first_state_words.empty()) return;
  std::vector<std::uint64_t> firsts{0};
  std::vector<error> refusals;
  for (std::size_t rank = 0; rank < code.rules.size(); ++rank) {
    try {
      const stream_needs needs = stream_needs_of(code, rank);
      stream_lag = std::max(stream_lag, needs.lag);
      firsts.push_back(firsts.back() + needs.state_words);
    } catch (const error& refusal) {
      refusals.push_back(refusal);
    }
  }
  std::ranges::sort(refusals, {}, &error::item);
  if (!refusals.empty()) throw error{std::move(refusals)};
  first_state_words = std::move(firsts);
}

group_summary coded_ids::summary(const compiled_code& code) const {
  return {engine::automatic, false, ids, code.image->code.size(),
          "Perl's syntax, by backtracking or else in linear time"};
}

work_report coded_ids::with_work(work_report others, std::span<const std::uint64_t> steps) const {
  for (std::size_t index = 0; index < ids.size() && !steps.empty(); ++index) {
    const auto own = steps.first(first_rules[index + 1]).subspan(first_rules[index]);
    const std::uint64_t sum = std::reduce(own.begin(), own.end());
    others.steps += sum;
    if (sum != 0) others.by_id.push_back({ids[index], sum});
  }
  std::ranges::sort(others.by_id, {},
                    [](const rule_work& rule) { return std::pair{~rule.steps, rule.id}; });
  return others;
}

void refuse_async(const compiled_code& code) {
  throw error{errc::unsupported, code.sources[0].name,
              "Perl's syntax needs the host during a scan, so it has no _async form",
              "use the call without _async, or compile such rules as another program"}
      .at_item(code.sources[0].index);
}

}  // namespace vyre::scan::detail::perl
