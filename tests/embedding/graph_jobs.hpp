// The calls that build and traverse graphs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/graph.hpp>

#include "embedding/jobs.hpp"

namespace vyre::test {

inline constexpr graph::node_id sample_nodes = 200;

/// Node v leads to v + 1 by kind 1 and to 3 v by kind 2, modulo the number of nodes.
template <class Backend>
graph::resident_graph<> sample_graph(const Backend& backend, graph::build_options options = {}) {
  std::vector<std::uint32_t> sources;
  std::vector<std::uint32_t> targets;
  std::vector<std::uint32_t> kinds;
  for (graph::node_id node = 0; node < sample_nodes; ++node) {
    sources.insert(sources.end(), {node, node});
    targets.insert(targets.end(), {(node + 1) % sample_nodes, 3 * node % sample_nodes});
    kinds.insert(kinds.end(), {1U, 2U});
  }
  return {backend,
          {sample_nodes, to_device(backend, sources), to_device(backend, targets),
           to_device(backend, kinds)},
          options};
}

template <class Backend>
void add_reverse(answer& found, const Backend& backend, const graph::graph_view<>& view) {
  found.add_array(backend, view.reverse.offsets);
  found.add_array(backend, view.reverse.targets);
  found.add_array(backend, view.reverse.kinds);
}

template <class Backend>
struct build_job {
  Backend backend;

  answer run() {
    answer found;
    add_reverse(found, backend, sample_graph(backend).view());
    const auto one_way = sample_graph(backend, {.reverse = false});
    add_reverse(
        found, backend,
        graph::resident_graph<>::with_reverse(backend, graph::checked_view(backend, one_way.view()))
            .view());
    return found;
  }
};

template <class Backend>
struct facts_job {
  Backend backend;

  answer run() {
    const std::vector<graph::fact_node<>> nodes{
        {.id = 900, .payload_bytes = 4}, {.id = 17}, {.id = 40}};
    const std::vector<graph::fact_edge<>> edges{{900, 17}, {17, 40}, {900, 17}, {40, 17}};
    const std::vector<std::byte> payload(4);
    const auto facts = graph::fact_graph<>::from_host(backend, {nodes, edges, payload});
    answer found;
    add_reverse(found, backend, facts.view().graph);
    found.add(graph::fact_directory{backend, facts.view()}.index_of(900));
    return found;
  }
};

template <class Backend>
struct step_job {
  Backend backend;
  std::optional<graph::resident_graph<>> resident{};
  std::optional<graph::stepper<Backend>> stepper{};

  answer run() {
    if (!resident) resident = sample_graph(backend);
    auto& steps = once(stepper, backend, resident->view());
    std::vector<graph::set_word> frontier(graph::set_words(sample_nodes), 0x11);
    steps.step_from_host(frontier, frontier);
    answer found;
    found.add_array(backend,
                    steps.step(to_device(backend, frontier), {.mode = graph::mode::dense_pull}));
    return found;
  }
};

template <class Backend>
struct search_job {
  Backend backend;
  std::optional<graph::resident_graph<>> resident{};
  std::optional<graph::searcher<Backend>> searcher{};
  std::optional<graph::batch_searcher<Backend>> batch_searcher{};

  answer run() {
    if (!resident) resident = sample_graph(backend);
    auto& searches = once(searcher, backend, resident->view());
    const graph::path_query query{"(next/triple)+", {{"next", 1}, {"triple", 2}}};
    const auto sources = to_device(backend, std::vector<graph::node_id>{3, 150});
    answer found;
    found.add_array(backend, searches.search_with_parents(sources).parents);
    found.add_array(backend, searches.search(0, query).depths);
    const std::vector<graph::hop> path = searches.find_path(0, 39, query).value();
    for (const graph::hop& each : path) found.add(each.to);
    found.add_array(
        backend,
        once(batch_searcher, backend, resident->view()).search_with_depths({sources}).depths);
    return found;
  }
};

}  // namespace vyre::test
