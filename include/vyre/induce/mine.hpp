// Mining: every closed rule of one or two atoms that a knowledge graph supports, with exact
// measures, and with no examples given.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/error.hpp>
#include <vyre/induce/detail/mining/chains.hpp>
#include <vyre/induce/detail/mining/head_facts.hpp>
#include <vyre/induce/detail/mining/supports.hpp>
#include <vyre/induce/fact_index.hpp>
#include <vyre/induce/mined_rule.hpp>
#include <vyre/induce/policy.hpp>
#include <vyre/parallel/ranks.hpp>

namespace vyre::induce {
namespace detail {

/// The finished measures of the candidates.
struct measured_rules {
  body_tallies tallies;
  span<const std::uint64_t> keys;
  const std::uint32_t* supports;
  const std::uint32_t* fact_offsets;
  double min_pca_confidence;
  std::uint32_t* places;

  [[nodiscard]] VYRE_HOST_DEVICE mined_rule at(std::uint64_t rule) const {
    const std::uint32_t relations = tallies.index.relations;
    const auto head = static_cast<std::uint32_t>(keys[rule] / tallies.code.count());
    const body_code::parts body =
        tallies.code.split(static_cast<std::uint32_t>(keys[rule] % tallies.code.count()));
    return {.head = head,
            .shape = !body.is_star             ? body_shape::chain
                     : body.left == body.right ? body_shape::single
                                               : body_shape::star,
            .left = {body.left % relations, body.left / relations},
            .right = {body.right % relations, body.right / relations},
            .support = supports[rule],
            .head_pairs = fact_offsets[head + 1] - fact_offsets[head],
            .body_pairs = tallies.pairs_of(tallies.requests[rule].body),
            .pca_body_pairs = tallies.pca_pairs[rule]};
  }
};

/// For one index more than there are candidates.
struct flag_confident : measured_rules {
  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t rule) const {
    places[rule] = rule < keys.size() && at(rule).pca_confidence() >= min_pca_confidence ? 1 : 0;
  }
};

struct write_confident : measured_rules {
  mined_rule* rules;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t rule) const {
    if (places[rule] != places[rule + 1]) rules[places[rule]] = at(rule);
  }
};

inline void require_valid(const mining_options& options, std::uint32_t relations) {
  if (relations > max_mined_relations) {
    throw error{errc::limit_exceeded, "mine",
                "there are " + std::to_string(relations) + " relations",
                "index at most " + std::to_string(max_mined_relations)};
  }
  if (options.head && *options.head >= relations) {
    throw error{errc::invalid_argument, "head",
                "there is no relation " + std::to_string(*options.head),
                "pass an index below " + std::to_string(relations)};
  }
  const auto require_share = [](double share, const char* name) {
    if (!(share >= 0 && share <= 1))
      throw error{errc::invalid_argument, name, "it is " + std::to_string(share),
                  "pass a number from 0 to 1"};
  };
  require_share(options.min_head_coverage, "min_head_coverage");
  require_share(options.min_pca_confidence, "min_pca_confidence");
}

/// The candidates' requests, grouped by body, and the counts that answer them.
struct request_table {
  /// Up to so many bodies for each edge and rule, a body's rules are found through a table.
  static constexpr std::uint64_t bodies_per_item = 4;

  buffer<request> requests;
  buffer<std::uint64_t> sorted;
  buffer<std::uint32_t> rule_offsets;
  buffer<std::uint32_t> rules;
  buffer<std::uint64_t> pairs;
  body_tallies tallies;

  template <class Backend>
  request_table(const Backend& backend, bulk<Backend>& primitives, const index_view& index,
                index_totals totals, span<const std::uint64_t> keys)
      : requests{backend, keys.size()},
        sorted{backend, keys.size()},
        rules{backend, keys.size()},
        pairs{backend, 2 * keys.size()},
        tallies{index,   {2 * index.relations}, requests.data(), sorted,
                nullptr, rules.data(),          pairs.data(),    pairs.data() + keys.size()} {
    buffer<std::uint32_t> subjects{backend, tallies.code.atoms};
    buffer<std::uint64_t> bodies{backend, keys.size()};
    buffer<std::uint32_t> unsorted{backend, keys.size()};
    backend.fill_bytes(subjects.view(), 0);
    backend.fill_bytes(pairs.view(), 0);
    for_each_index(backend, totals.groups, count_subjects{index, subjects.data()});
    for_each_index(backend, keys.size(),
                   write_requests{index, tallies.code, keys.data(), subjects.data(),
                                  requests.data(), bodies.data(), unsorted.data()});
    primitives.sort_by_key(bodies, unsorted, sorted.view(), rules.view(),
                           static_cast<unsigned>(std::bit_width(tallies.code.count())));
    if (tallies.code.count() > bodies_per_item * (totals.edges + keys.size())) return;
    rule_offsets = {backend, std::uint64_t{tallies.code.count()} + 1};
    tallies.rule_offsets = rule_offsets.data();
    vyre::detail::write_ranks(backend,
                              vyre::detail::ranks<std::uint64_t>{sorted, rule_offsets.size(), 0},
                              rule_offsets.data());
  }
};

}  // namespace detail

/// The rules are in device memory, ordered by head, with chains before the other bodies, and then
/// by left and right atom, plain atoms before inverted ones. A star has its lesser atom on the
/// left. No body has the plain head alone or in a star. Synchronises a few times for each wave.
template <class Policy = void, backend Backend>
[[nodiscard]] buffer<mined_rule> mine(const Backend& backend, const fact_index& facts,
                                      const mining_options& options = {}) {
  using policy = vyre::detail::policy_or<Policy, default_policy<Backend>>;
  const trace_range range = backend.trace("vyre::induce::mine");
  detail::require_valid(options, facts.relations());
  bulk primitives{backend};
  // Without loops, Z differs from X and Y, and only a chain can have a pair with X = Y.
  const std::optional<fact_index> loop_free =
      options.object_identity ? detail::without_loops(backend, primitives, facts.view())
                              : std::nullopt;
  const detail::index_view index = (loop_free ? *loop_free : facts).view();
  const detail::index_totals totals = vyre::detail::read_element(backend, index.totals);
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
  detail::for_each_index(backend, totals.edges, detail::tally_stars{table.tallies});
  detail::chain_counter<policy, Backend>{backend, primitives, table.tallies,
                                         options.object_identity}
      .count(totals);

  buffer<std::uint32_t> places{backend, count + 1};
  const detail::measured_rules measured{table.tallies,
                                        candidates.keys,
                                        candidates.supports.data(),
                                        heads.offsets.data(),
                                        options.min_pca_confidence,
                                        places.data()};
  detail::for_each_index(backend, places.size(), detail::flag_confident{measured});
  primitives.exclusive_scan(places, places.view());
  buffer<mined_rule> rules{backend, vyre::detail::read_element(backend, places.data() + count)};
  detail::for_each_index(backend, count, detail::write_confident{measured, rules.data()});
  return rules;
}

}  // namespace vyre::induce
