// Graphs on a backend that is chosen at run time. Each call is that of <vyre/graph.hpp> with the
// default policy, for `cpu_backend` or the GPU's backend, and throws errc::unsupported for another.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <vyre/graph/edge_list.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/graph/path_query.hpp>
#include <vyre/graph/resident_graph.hpp>
#include <vyre/graph/searcher.hpp>
#include <vyre/runtime/any_backend.hpp>

namespace vyre::detail {
class erased_searcher;
}

namespace vyre::graph {

/// The one layout that is compiled ahead: up to 64 kinds of edge, and under 2^32 edges.
using runtime_layout = layout<std::uint64_t>;

/// As the constructor of `resident_graph`.
[[nodiscard]] resident_graph<runtime_layout> build(const any_backend& backend,
                                                   const edge_list<runtime_layout>& edges,
                                                   build_options options = {});

/// As `searcher`.
class any_searcher {
 public:
  any_searcher(const any_backend& backend, const graph_view<runtime_layout>& graph);
  any_searcher(any_searcher&&) noexcept;
  any_searcher& operator=(any_searcher&&) noexcept;
  ~any_searcher();

  [[nodiscard]] search_result search(source_list sources, const search_options& options = {});
  [[nodiscard]] search_result search_with_parents(source_list sources,
                                                  const search_options& options = {});
  [[nodiscard]] search_result search(source_list sources, const path_query& query,
                                     const path_options& options = {});
  [[nodiscard]] std::optional<std::vector<hop>> find_path(source_list sources, std::uint64_t target,
                                                          const search_options& options = {});
  [[nodiscard]] std::optional<std::vector<hop>> find_path(source_list sources, std::uint64_t target,
                                                          const path_query& query,
                                                          const path_options& options = {});

 private:
  std::unique_ptr<vyre::detail::erased_searcher> erased_;
};

}  // namespace vyre::graph
