// Scores every two-atom rule on examples that are divided among the ranks.
#pragma once

#include <mpi.h>
#include <cstdint>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/induce/fact_index.hpp>
#include <vyre/induce/scorer.hpp>
#include <vyre/mpi/detail/peers.hpp>

namespace vyre::mpi {
namespace detail {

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
template <backend Backend, class Value>
[[nodiscard]] induce::rule_counts score(MPI_Comm communicator, const Backend& backend,
                                        const induce::fact_index& index,
                                        const induce::pairs<Value>& positives,
                                        const induce::pairs<Value>& negatives = {}) {
  const trace_range traced = backend.trace("vyre::mpi::score");
  const detail::peers ranks{communicator};
  return ranks.guard([&] {
    detail::fingerprint facts;
    facts.add(index.view().relations, index.view().most_edges);
    ranks.require_same(facts.value, "the fact index",
                       "its number of relations or of facts differs between the ranks",
                       "index all the facts on every rank, and divide only the examples");
    induce::rule_counts counts = induce::scorer{backend, index}.score(positives, negatives);
    detail::add_up(ranks, backend, positives.heads.size(), counts.positives, "positives");
    detail::add_up(ranks, backend, negatives.heads.size(), counts.negatives, "negatives");
    return counts;
  });
}

}  // namespace vyre::mpi
