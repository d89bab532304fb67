// The searcher over the job's ranks, on one backend.
#pragma once

#include <mpi.h>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <vyre/mpi/partitioned_graph.hpp>

#include "reach/searcher.hpp"

namespace vyre::cli {

template <class Backend>
class partitioned_searcher final : public reach_searcher {
 public:
  explicit partitioned_searcher(const Backend& backend) : backend_{backend} { ranks_.meet(); }

  void build(const host_graph& edges) override {
    graph_.emplace(MPI_COMM_WORLD, backend_,
                   mpi::host_edges<layout>{edges.nodes, edges.sources, edges.targets, edges.masks},
                   mpi::partition_options{.reverse = edges.needs_reverse});
  }

  graph::search_summary search(const reach_question& question,
                               std::vector<std::uint32_t>* depths) override {
    const graph::search_result found =
        question.query != nullptr
            ? graph_->search(question.sources, *question.query, {.max_depth = question.max_depth})
            : graph_->search(question.sources, {.max_depth = question.max_depth});
    if (ranks_.greatest(depths != nullptr ? 1 : 0) == 0) return found.summary;
    std::vector<std::uint32_t> gathered = ranks_.send(to_host(backend_, found.depths), 0);
    if (depths != nullptr) *depths = std::move(gathered);
    return found.summary;
  }

  std::optional<std::vector<graph::hop>> find_path(const reach_question& question,
                                                   graph::node_id target) override {
    const std::uint64_t agreed = ranks_.greatest(target);
    if (question.query == nullptr) {
      return graph_->find_path(question.sources, agreed, {.max_depth = question.max_depth});
    }
    return graph_->find_path(question.sources, agreed, *question.query,
                             {.max_depth = question.max_depth});
  }

 private:
  using layout = graph::layout<std::uint64_t>;

  mpi::detail::peers ranks_{MPI_COMM_WORLD};
  Backend backend_;
  std::optional<mpi::partitioned_graph<Backend, layout>> graph_;
};

}  // namespace vyre::cli
