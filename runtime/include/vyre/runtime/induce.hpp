// Induction on a backend that is chosen at run time. Each call is that of <vyre/induce.hpp> with
// the default policy, for `cpu_backend` or the GPU's backend, and throws errc::unsupported for
// another.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/induce/fact_index.hpp>
#include <vyre/induce/mined_rule.hpp>
#include <vyre/induce/rank.hpp>
#include <vyre/induce/scorer.hpp>
#include <vyre/runtime/any_backend.hpp>

namespace vyre::induce {

/// As the constructor of `fact_index`.
[[nodiscard]] fact_index index_facts(const any_backend& backend,
                                     span<const pairs<std::uint32_t>> relations);
[[nodiscard]] fact_index index_facts(const any_backend& backend,
                                     span<const pairs<std::uint64_t>> relations);

/// As `scorer::score`, with scratch memory for this call alone.
[[nodiscard]] rule_counts score(const any_backend& backend, const fact_index& facts,
                                const pairs<std::uint32_t>& positives,
                                const pairs<std::uint32_t>& negatives = {});
[[nodiscard]] rule_counts score(const any_backend& backend, const fact_index& facts,
                                const pairs<std::uint64_t>& positives,
                                const pairs<std::uint64_t>& negatives = {});

[[nodiscard]] buffer<ranked_rule> rank(const any_backend& backend,
                                       span<const std::uint32_t> positives,
                                       span<const std::uint32_t> negatives, std::uint64_t best);

/// Every rule that covers any example, even if only a negative one, in the order of `rank` and in
/// host memory.
[[nodiscard]] std::vector<ranked_rule> rank_all(const any_backend& backend, rule_counts counts);

[[nodiscard]] buffer<mined_rule> mine(const any_backend& backend, const fact_index& facts,
                                      const mining_options& options = {});

}  // namespace vyre::induce
