#include <vyre/core/detail/arguments.hpp>
#include <vyre/runtime/induce.hpp>

#include "induce_calls.hpp"

namespace vyre::induce {

using vyre::detail::calls_for;
using vyre::detail::induce_calls;

fact_index index_facts(const any_backend& backend, span<const pairs<std::uint32_t>> relations) {
  return calls_for<induce_calls>(backend)->index(relations);
}

fact_index index_facts(const any_backend& backend, span<const pairs<std::uint64_t>> relations) {
  return calls_for<induce_calls>(backend)->index(relations);
}

rule_counts score(const any_backend& backend, const fact_index& facts,
                  const pairs<std::uint32_t>& positives, const pairs<std::uint32_t>& negatives) {
  return calls_for<induce_calls>(backend)->score(facts, positives, negatives);
}

rule_counts score(const any_backend& backend, const fact_index& facts,
                  const pairs<std::uint64_t>& positives, const pairs<std::uint64_t>& negatives) {
  return calls_for<induce_calls>(backend)->score(facts, positives, negatives);
}

buffer<ranked_rule> rank(const any_backend& backend, span<const std::uint32_t> positives,
                         span<const std::uint32_t> negatives, std::uint64_t best) {
  return calls_for<induce_calls>(backend)->rank(positives, negatives, best);
}

std::vector<ranked_rule> rank_all(const any_backend& backend, rule_counts counts) {
  vyre::detail::require_array(backend, counts.positives.view(), counts.positives.size(),
                              "positives");
  vyre::detail::require_array(backend, counts.negatives.view(), counts.positives.size(),
                              "negatives");
  calls_for<induce_calls>(backend)->lend_positives(counts);
  std::vector<ranked_rule> rules =
      to_host(backend, rank(backend, counts.positives, counts.negatives, UINT64_MAX));
  for (ranked_rule& rule : rules) {
    --rule.positives;
    if (rule.next_positives != 0) --rule.next_positives;
  }
  return rules;
}

buffer<mined_rule> mine(const any_backend& backend, const fact_index& facts,
                        const mining_options& options) {
  return calls_for<induce_calls>(backend)->mine(facts, options);
}

}  // namespace vyre::induce
