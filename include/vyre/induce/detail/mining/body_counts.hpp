// From rules with enough support to mined rules: the bodies as numbers, the pairs that each rule
// asks for, and the measures that those give. A pair is counted at its first entity. A rule whose
// PCA looks at Y asks for its body backwards, which has as many pairs.
#pragma once

#include <cstdint>

#include <vyre/core/bulk.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/induce/detail/index_view.hpp>
#include <vyre/induce/mined_rule.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/ranks.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::induce::detail {

/// A body as a number: the chains, and then the stars. A star of one atom twice is that atom alone.
struct body_code {
  std::uint32_t atoms;

  struct parts {
    bool is_star;
    std::uint32_t left;
    std::uint32_t right;
  };

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t count() const { return 2 * atoms * atoms; }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t chain(std::uint32_t left,
                                                     std::uint32_t right) const {
    return left * atoms + right;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t star(std::uint32_t one, std::uint32_t other) const {
    return atoms * atoms + chain(min(one, other), max(one, other));
  }
  [[nodiscard]] VYRE_HOST_DEVICE parts split(std::uint32_t body) const {
    return {body >= atoms * atoms, body / atoms % atoms, body % atoms};
  }
};

struct count_subjects {
  index_view index;
  std::uint32_t* subjects;  ///< Of each atom.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t group) const {
    relaxed::add(ctx, subjects + index.group_atoms[group], 1);
  }
};

/// What one rule needs: the pairs of `body`, and those whose first entity has `atom`.
struct request {
  std::uint32_t body;
  std::uint32_t atom;
};

struct write_requests {
  index_view index;
  body_code code;
  const std::uint64_t* rule_keys;
  const std::uint32_t* subjects;
  request* requests;
  std::uint64_t* bodies;
  std::uint32_t* rules;

  VYRE_HOST_DEVICE void operator()(std::uint64_t rule) const {
    request wanted{static_cast<std::uint32_t>(rule_keys[rule] % code.count()),
                   static_cast<std::uint32_t>(rule_keys[rule] / code.count())};
    if (subjects[wanted.atom] < subjects[index.inverse(wanted.atom)]) {
      const body_code::parts body = code.split(wanted.body);
      const std::uint32_t left = index.inverse(body.right);
      const std::uint32_t right = index.inverse(body.left);
      wanted = {body.is_star ? code.star(left, right) : code.chain(left, right),
                index.inverse(wanted.atom)};
    }
    requests[rule] = wanted;
    bodies[rule] = wanted.body;
    rules[rule] = static_cast<std::uint32_t>(rule);
  }
};

struct body_counts {
  index_view index;
  body_code code;
  const request* requests;
  span<const std::uint64_t> bodies;  ///< Of each of `rules`, which are sorted by them.
  /// Of each body, in `rules`. Null where most bodies have no rule and `bodies` is searched.
  const std::uint32_t* rule_offsets;
  const std::uint32_t* rules;
  std::uint64_t* body_pairs;  ///< Of each body, at its first rule.
  std::uint64_t* pca_pairs;   ///< Of each rule.

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t rules_before(std::uint32_t body) const {
    if (rule_offsets != nullptr) return rule_offsets[body];
    return static_cast<std::uint32_t>(
        partition_point(0, bodies.size(), [&](std::uint64_t at) { return bodies[at] < body; }));
  }
  /// The rules that ask for any of `count` bodies from `first` on.
  [[nodiscard]] VYRE_HOST_DEVICE range rules_of(std::uint32_t first,
                                                std::uint32_t count = 1) const {
    const std::uint32_t before = rules_before(first);
    return {before, rules_before(first + count) - before};
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t pairs_of(std::uint32_t body) const {
    return body_pairs[rules_before(body)];
  }

  /// `body` has `pairs` more distinct pairs that start at `entity`.
  template <class Context>
  VYRE_HOST_DEVICE void add(Context& ctx, std::uint32_t body, std::uint32_t entity,
                            std::uint64_t pairs) const {
    const range asking = rules_of(body);
    if (asking.size == 0) return;
    relaxed::add(ctx, body_pairs + asking.first, pairs);
    const range own = index.groups_of(entity);
    for (std::uint32_t at = asking.first; at < asking.first + asking.size; ++at) {
      if (index.find_group(own, requests[rules[at]].atom) != no_id)
        relaxed::add(ctx, pca_pairs + rules[at], pairs);
    }
  }
};

/// An edge is a pair of its atom alone, and of its star with each later atom of the same pair.
struct count_stars {
  body_counts counted;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t edge) const {
    const index_view& index = counted.index;
    const std::uint32_t entity = index.group_entities[index.groups[edge]];
    for (std::uint64_t later = edge; later < index.edge_offsets[entity + 1] &&
                                     index.pair_others[later] == index.pair_others[edge];
         ++later) {
      counted.add(ctx, counted.code.star(index.pair_atoms[edge], index.pair_atoms[later]), entity,
                  1);
    }
  }
};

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
  VYRE_HOST_DEVICE void operator()(std::uint64_t rule) const {
    places[rule] = rule < keys.size() && at(rule).pca_confidence() >= min_pca_confidence ? 1 : 0;
  }
};

struct write_confident : measured_rules {
  mined_rule* rules;

  VYRE_HOST_DEVICE void operator()(std::uint64_t rule) const {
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
