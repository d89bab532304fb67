#include <vyre/runtime/graph.hpp>

#include "graph_calls.hpp"

namespace vyre::graph {

using vyre::detail::calls_for;
using vyre::detail::graph_calls;

resident_graph<runtime_layout> build(const any_backend& backend,
                                     const edge_list<runtime_layout>& edges,
                                     build_options options) {
  return calls_for<graph_calls>(backend)->build(edges, options);
}

any_searcher::any_searcher(const any_backend& backend, const graph_view<runtime_layout>& graph)
    : erased_{calls_for<graph_calls>(backend)->make_searcher(graph)} {}

any_searcher::any_searcher(any_searcher&&) noexcept = default;
any_searcher& any_searcher::operator=(any_searcher&&) noexcept = default;
any_searcher::~any_searcher() = default;

search_result any_searcher::search(source_list sources, const search_options& options) {
  return erased_->search(sources, options);
}

search_result any_searcher::search_with_parents(source_list sources,
                                                const search_options& options) {
  return erased_->search_with_parents(sources, options);
}

search_result any_searcher::search(source_list sources, const path_query& query,
                                   const path_options& options) {
  return erased_->search(sources, query, options);
}

std::optional<std::vector<hop>> any_searcher::find_path(source_list sources, std::uint64_t target,
                                                        const search_options& options) {
  return erased_->find_path(sources, target, options);
}

std::optional<std::vector<hop>> any_searcher::find_path(source_list sources, std::uint64_t target,
                                                        const path_query& query,
                                                        const path_options& options) {
  return erased_->find_path(sources, target, query, options);
}

}  // namespace vyre::graph
