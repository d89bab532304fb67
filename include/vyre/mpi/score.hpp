// Scores every two-atom rule on examples that are divided among the ranks.
#pragma once

#include <mpi.h>
#include <cstdint>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/error.hpp>
#include <vyre/induce/fact_index.hpp>
#include <vyre/induce/scorer.hpp>
#include <vyre/mpi/detail/peers.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::mpi {
namespace detail {

/// A sum over the pairs, and over how many each entity has of each relation. So it depends neither
/// on the order of the facts nor on the index's numbers for the entities.
struct digest_facts {
  induce::detail::index_view index;
  std::uint64_t* digest;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const std::uint64_t facts = index.most_edges / 2;
    std::uint64_t sum = 0;
    stride_over(ctx, facts, [&](std::uint64_t fact) {
      sum += mix_bits(mix_bits(index.values[fact] + 1) ^ index.values[facts + fact]);
    });
    stride_over(ctx, index.totals->groups, [&](std::uint64_t group) {
      const std::uint32_t edges = index.group_edges[group + 1] - index.group_edges[group];
      sum += mix_bits(std::uint64_t{index.group_atoms[group]} << 32U | edges);
    });
    relaxed::add_from_warp(ctx, digest, sum);
  }
};

template <class Backend>
std::uint64_t fingerprint_of_facts(const Backend& backend,
                                   const induce::detail::index_view& index) {
  auto digest = filled<std::uint64_t>(backend, 1, 0);
  backend.launch(striding_grid(backend, index.most_edges), digest_facts{index, digest.data()});
  fingerprint facts;
  facts.add(index.relations, to_host(backend, digest).front());
  return facts.value;
}

template <class Backend>
void add_up(const peers& ranks, const Backend& backend, std::uint64_t own_examples,
            span<std::uint32_t> counts, const char* name) {
  std::uint64_t examples = 0;
  for (const std::uint64_t more : ranks.collect(own_examples)) examples += more;
  if (examples == 0) return;
  if (examples > UINT32_MAX) {
    throw error{errc::limit_exceeded, name, "the ranks have more than a 32-bit count holds",
                "score them in parts, and add the counts"};
  }
  std::vector<std::uint32_t> sums = to_host(backend, counts);
  ranks.combine(sums, MPI_SUM);
  backend.copy_to_device(sums, counts);
}

}  // namespace detail

/// Collective. Every rank has an index of the same facts, and its own examples in device memory.
/// Each gets the counts over all the examples, in device memory.
template <class Policy = void, backend Backend, class Value>
[[nodiscard]] induce::rule_counts score(MPI_Comm communicator, const Backend& backend,
                                        const induce::fact_index& index,
                                        const induce::pairs<Value>& positives,
                                        const induce::pairs<Value>& negatives = {}) {
  using policy = detail::policy_or<Policy, induce::default_policy<Backend>>;
  const trace_range traced = backend.trace("vyre::mpi::score");
  const detail::peers ranks{communicator};
  return ranks.guard([&] {
    ranks.require_same(detail::fingerprint_of_facts(backend, index.view()), "the fact index",
                       "it differs between the ranks",
                       "index all the facts on every rank, and divide only the examples");
    induce::rule_counts counts =
        induce::scorer<Backend, policy>{backend, index}.score(positives, negatives);
    detail::add_up(ranks, backend, positives.heads.size(), counts.positives, "positives");
    detail::add_up(ranks, backend, negatives.heads.size(), counts.negatives, "negatives");
    return counts;
  });
}

}  // namespace vyre::mpi
