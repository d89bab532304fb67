// The inducer over the job's ranks, on one backend.
#pragma once

#include <mpi.h>
#include <cstdint>
#include <span>
#include <vector>

#include <vyre/mpi/score.hpp>

#include "induce/inducer.hpp"

namespace vyre::cli {

template <class Backend>
class divided_inducer final : public inducer {
 public:
  explicit divided_inducer(const Backend& backend) : inducer{backend} { ranks_.meet(); }

  void index(const host_relations& relations) override {
    host_relations all = relations;
    ranks_.broadcast(all.facts.heads);
    ranks_.broadcast(all.facts.tails);
    ranks_.broadcast(all.offsets);
    inducer::index(all);
  }

 private:
  induce::rule_counts score(const induce::fact_index& facts, const host_pairs& positives,
                            const host_pairs& negatives) override {
    const device_pairs own_positives{backend(), {deal(positives.heads), deal(positives.tails)}};
    const device_pairs own_negatives{backend(), {deal(negatives.heads), deal(negatives.tails)}};
    return mpi::score(MPI_COMM_WORLD, *backend().template target<Backend>(), facts,
                      own_positives.view(), own_negatives.view());
  }

  [[nodiscard]] std::vector<std::uint32_t> deal(std::span<const std::uint32_t> column) const {
    std::vector<std::span<const std::uint32_t>> shares;
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      const std::uint64_t first = mpi::detail::share_start(column.size(), rank, ranks_.size());
      const std::uint64_t end = mpi::detail::share_start(column.size(), rank + 1, ranks_.size());
      shares.push_back(column.subspan(first, end - first));
    }
    return ranks_.exchange(shares);
  }

  mpi::detail::peers ranks_{MPI_COMM_WORLD};
};

}  // namespace vyre::cli
