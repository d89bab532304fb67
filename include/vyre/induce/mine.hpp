// Mining: every closed rule of one or two atoms that a knowledge graph supports, with exact
// measures, and with no examples given.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/error.hpp>
#include <vyre/induce/detail/mining/body_counts.hpp>
#include <vyre/induce/detail/mining/chains.hpp>
#include <vyre/induce/detail/mining/head_facts.hpp>
#include <vyre/induce/detail/mining/supports.hpp>
#include <vyre/induce/fact_index.hpp>
#include <vyre/induce/mined_rule.hpp>
#include <vyre/induce/policy.hpp>

namespace vyre::induce {

/// The rules are in device memory, ordered by head, with chains before the other bodies, and then
/// by left and right atom, plain atoms before inverted ones. A star has its lesser atom on the
/// left. No body has the plain head alone or in a star. Synchronises a few times for each wave.
template <class Policy = void, backend Backend>
[[nodiscard]] buffer<mined_rule> mine(const Backend& backend, const fact_index& facts,
                                      const mining_options& options = {}) {
  using policy = detail::policy_or<Policy, default_policy<Backend>>;
  const trace_range range = backend.trace("vyre::induce::mine");
  detail::require_valid(options, facts.relations());
  bulk primitives{backend};
  // Without loops, Z differs from X and Y, and only a chain can have a pair with X = Y.
  const std::optional<fact_index> loop_free =
      options.object_identity ? detail::without_loops(backend, primitives, facts.view())
                              : std::nullopt;
  const detail::index_view index = (loop_free ? *loop_free : facts).view();
  const detail::index_totals totals = detail::read_element(backend, index.totals);
  detail::head_facts heads{backend, primitives, index, totals.edges};
  const detail::candidate_list candidates =
      detail::support_counter<policy, Backend>{backend, primitives, index, heads, options}.find();
  const std::uint64_t count = candidates.keys.size();
  if (count == 0) return {};
  if (count >= UINT32_MAX) {
    throw error{errc::limit_exceeded, "mine", std::to_string(count) + " rules have enough support",
                "raise a threshold, or mine one head at a time"};
  }
  heads.edges = {};

  const detail::request_table table{backend, primitives, index, totals, candidates.keys};
  detail::for_each_index(backend, totals.edges, detail::count_stars{table.counted});
  detail::chain_counter<policy, Backend>{backend, primitives, table.counted, options}.count(totals);

  buffer<std::uint32_t> places{backend, count + 1};
  const detail::measured_rules measured{table.counted,
                                        candidates.keys,
                                        candidates.supports.data(),
                                        heads.offsets.data(),
                                        options.min_pca_confidence,
                                        places.data()};
  detail::for_each_index(backend, places.size(), detail::flag_confident{measured});
  primitives.exclusive_scan(places, places.view());
  buffer<mined_rule> rules{backend, detail::read_element(backend, places.data() + count)};
  detail::for_each_index(backend, count, detail::write_confident{measured, rules.data()});
  return rules;
}

}  // namespace vyre::induce
