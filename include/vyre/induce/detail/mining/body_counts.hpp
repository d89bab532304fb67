// Where the second half of mining adds up the pairs of bodies. A pair is counted at its first
// entity. A rule whose PCA looks at Y asks for its body backwards, which has as many pairs.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/induce/detail/index_view.hpp>
#include <vyre/induce/detail/mining/body_code.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::induce::detail {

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

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t rule) const {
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

}  // namespace vyre::induce::detail
