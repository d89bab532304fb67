// From rules with enough support to mined rules: which counts each one asks for, and the measures
// that those give.
#pragma once

#include <cstdint>

#include <vyre/core/bulk.hpp>
#include <vyre/induce/detail/mining/body_counts.hpp>
#include <vyre/induce/mined_rule.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/ranks.hpp>

namespace vyre::induce::detail {

/// The finished measures of the candidates.
struct measured_rules {
  body_counts counted;
  span<const std::uint64_t> keys;
  const std::uint32_t* supports;
  const std::uint32_t* fact_offsets;
  double min_pca_confidence;
  std::uint32_t* places;

  [[nodiscard]] VYRE_HOST_DEVICE mined_rule at(std::uint64_t rule) const {
    const std::uint32_t relations = counted.index.relations;
    const auto head = static_cast<std::uint32_t>(keys[rule] / counted.code.count());
    const body_code::parts body =
        counted.code.split(static_cast<std::uint32_t>(keys[rule] % counted.code.count()));
    return {.head = head,
            .shape = !body.is_star             ? body_shape::chain
                     : body.left == body.right ? body_shape::single
                                               : body_shape::star,
            .left = {body.left % relations, body.left / relations},
            .right = {body.right % relations, body.right / relations},
            .support = supports[rule],
            .head_pairs = fact_offsets[head + 1] - fact_offsets[head],
            .body_pairs = counted.pairs_of(counted.requests[rule].body),
            .pca_body_pairs = counted.pca_pairs[rule]};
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

/// The candidates' requests, grouped by body, and the counts that answer them.
struct request_table {
  /// Up to so many bodies for each edge and rule, a body's rules are found through a table.
  static constexpr std::uint64_t bodies_per_item = 4;

  buffer<request> requests;
  buffer<std::uint64_t> sorted;
  buffer<std::uint32_t> rule_offsets;
  buffer<std::uint32_t> rules;
  buffer<std::uint64_t> pairs;
  body_counts counted;

  template <class Backend>
  request_table(const Backend& backend, bulk<Backend>& primitives, const index_view& index,
                index_totals totals, span<const std::uint64_t> keys)
      : requests{backend, keys.size()},
        sorted{backend, keys.size()},
        rules{backend, keys.size()},
        pairs{backend, 2 * keys.size()},
        counted{index,   {2 * index.relations}, requests.data(), sorted,
                nullptr, rules.data(),          pairs.data(),    pairs.data() + keys.size()} {
    auto subjects = filled<std::uint32_t>(backend, counted.code.atoms, 0);
    buffer<std::uint64_t> bodies{backend, keys.size()};
    buffer<std::uint32_t> unsorted{backend, keys.size()};
    backend.fill_bytes(pairs.view(), 0);
    for_each_index(backend, totals.groups, count_subjects{index, subjects.data()});
    for_each_index(backend, keys.size(),
                   write_requests{index, counted.code, keys.data(), subjects.data(),
                                  requests.data(), bodies.data(), unsorted.data()});
    primitives.sort_by_key(bodies, unsorted, sorted.view(), rules.view(),
                           key_bits_for(counted.code.count()));
    if (counted.code.count() > bodies_per_item * (totals.edges + keys.size())) return;
    rule_offsets = {backend, std::uint64_t{counted.code.count()} + 1};
    counted.rule_offsets = rule_offsets.data();
    write_ranks(backend, ranks<std::uint64_t>{sorted, rule_offsets.size(), 0}, rule_offsets.data());
  }
};

}  // namespace vyre::induce::detail
