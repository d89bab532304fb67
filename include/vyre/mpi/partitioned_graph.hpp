// A graph whose nodes are divided among the ranks, and searches of it with the results of
// `graph::searcher`. Building one sorts, so the file that does it includes its backend's bulk
// header.
#pragma once

#include <mpi.h>
#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/graph/path_query.hpp>
#include <vyre/graph/searcher.hpp>
#include <vyre/graph/stepper.hpp>
#include <vyre/mpi/detail/graph_share.hpp>
#include <vyre/mpi/detail/level_search.hpp>
#include <vyre/mpi/detail/peers.hpp>
#include <vyre/mpi/detail/trace_back.hpp>

namespace vyre::mpi {

struct partition_options {
  /// Also give each edge to its target's owner, for backward searches and `^` in a path.
  bool reverse = true;
};

/// The constructor and the queries are collective. `sources` are in host memory, and a search
/// starts from those of all ranks; its other arguments are the same on each. It serves one thread
/// at a time.
template <vyre::backend Backend, class Layout = graph::layout<>,
          class Policy = graph::default_policy<Backend>>
class partitioned_graph {
 public:
  /// Does not refer to `edges` afterwards.
  partitioned_graph(MPI_Comm communicator, const Backend& backend, const host_edges<Layout>& edges,
                    partition_options options = {})
      : ranks_{communicator},
        backend_{backend},
        share_{ranks_.guard([&] {
          const trace_range traced = backend.trace("vyre::mpi::partitioned_graph");
          return detail::graph_share<Layout>{ranks_, backend, edges, options.reverse};
        })},
        stepper_{backend, share_.local.view()} {}

  [[nodiscard]] graph::node_id nodes() const { return share_.owners.nodes; }

  /// The blocks follow each other in the order of the ranks.
  [[nodiscard]] node_block own_nodes() const { return share_.own; }

  /// The depths of `own_nodes()` in device memory, and the summary of the whole graph.
  [[nodiscard]] graph::search_result search(span<const graph::node_id> sources,
                                            const graph::search_options& options = {}) {
    const trace_range traced = backend_.trace("vyre::mpi::partitioned_graph::search");
    return ranks_.guard(
        [&] { return summarise(find_depths(detail::plain_search(options), sources, options)); });
  }

  [[nodiscard]] graph::search_result search(span<const graph::node_id> sources,
                                            const graph::path_query& query,
                                            const graph::path_options& options = {}) {
    const trace_range traced = backend_.trace("vyre::mpi::partitioned_graph::search");
    return ranks_.guard([&] {
      return summarise(find_depths(query.automaton(), sources, {.max_depth = options.max_depth}));
    });
  }

  /// The whole path, on every rank.
  [[nodiscard]] std::optional<std::vector<graph::hop>> find_path(
      span<const graph::node_id> sources, std::uint64_t target,
      const graph::search_options& options = {}) {
    return ranks_.guard(
        [&] { return shortest_path(detail::plain_search(options), sources, target, options); });
  }

  [[nodiscard]] std::optional<std::vector<graph::hop>> find_path(
      span<const graph::node_id> sources, std::uint64_t target, const graph::path_query& query,
      const graph::path_options& options = {}) {
    return ranks_.guard([&] {
      return shortest_path(query.automaton(), sources, target, {.max_depth = options.max_depth});
    });
  }

 private:
  void require_same_question(const detail::path_automaton& automaton, std::uint32_t max_depth,
                             std::uint64_t target) const {
    detail::fingerprint question;
    question.add(max_depth, target);
    for (const detail::path_position& position : automaton.positions)
      question.add(position.kinds, position.followers, position.inverse);
    for (const std::uint32_t follower : automaton.followers) question.add(follower);
    for (const std::uint32_t initial : automaton.initial) question.add(initial);
    ranks_.require_same(question.value, "the search", "the ranks ask different questions",
                        "pass the same options, path and target on every rank");
  }

  buffer<std::uint32_t> find_depths(const detail::path_automaton& automaton,
                                    span<const graph::node_id> sources,
                                    const graph::search_options& options,
                                    std::uint64_t target = graph::no_node) {
    require_same_question(automaton, options.max_depth, target);
    for (const detail::path_position& position : automaton.positions) {
      if (!position.inverse || share_.has_incoming) continue;
      throw error{errc::invalid_argument, "the search", "it goes against the edges",
                  "partition the graph with the option reverse"};
    }
    return detail::level_search<Backend, Layout, Policy>{ranks_, backend_, share_, automaton}.run(
        stepper_, sources, options.max_depth, options.mode);
  }

  /// The nodes' depths are those of the first position.
  graph::search_result summarise(const buffer<std::uint32_t>& depths) const {
    graph::search_result result{{backend_, share_.own.size}, {}, {}};
    buffer<graph::search_summary> own = to_device(backend_, span{&result.summary, 1});
    backend_.launch(detail::striding_grid(backend_, share_.own.size),
                    graph::detail::project_depths{depths.data(), 1, result.depths, own.data()});
    for (const graph::search_summary& part : ranks_.collect(to_host(backend_, own).front())) {
      result.summary.reached += part.reached;
      result.summary.depth_sum += part.depth_sum;
      result.summary.max_depth = detail::max(result.summary.max_depth, part.max_depth);
    }
    return result;
  }

  std::optional<std::vector<graph::hop>> shortest_path(const detail::path_automaton& automaton,
                                                       span<const graph::node_id> sources,
                                                       std::uint64_t target,
                                                       const graph::search_options& options) {
    const trace_range traced = backend_.trace("vyre::mpi::partitioned_graph::find_path");
    graph::detail::require_target(target, nodes());
    const buffer<std::uint32_t> depths = find_depths(automaton, sources, options, target);
    return detail::trace_back(ranks_, backend_, share_, automaton, depths.view(),
                              static_cast<graph::node_id>(target));
  }

  detail::peers ranks_;
  Backend backend_;
  detail::graph_share<Layout> share_;
  graph::stepper<Backend, Layout, Policy> stepper_;
};

}  // namespace vyre::mpi
