// The graph benchmarks, on any backend. Each checks all its results before it is timed.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <vyre/graph.hpp>

#include "graph/generators.hpp"
#include "graph/reference.hpp"
#include "graph/top_down.hpp"
#include "graph/workload.hpp"
#include "harness.hpp"

namespace vyre::bench::graphs {

using graph::set_word;

inline constexpr unsigned kind_count = 4;
inline constexpr std::uint64_t two_kinds = graph::mask_of(0, 2);

struct depth_in_array {
  const std::uint32_t* depths;
  VYRE_HOST_DEVICE std::uint32_t operator()(std::uint64_t node) const { return depths[node]; }
};

/// `search(source)` waits for the depths and returns them. Timed calls take the sources in turn.
template <class Backend, class Search>
trial search_trial(const workload<Backend>& work, const Search& search) {
  for (const answer& expected : work.answers) {
    require_digest(work.backend, work.resident.view().nodes(),
                   depth_in_array{search(expected.source).data()}, expected.depths,
                   expected.source);
  }
  return {0,
          [&work, search, turn = std::size_t{0}]() mutable {
            search(work.answers[turn++ % work.answers.size()].source);
          },
          work.label()};
}

template <class Backend>
trial top_down_trial(const workload<Backend>& work) {
  const auto baseline = std::make_shared<top_down<Backend>>(work.backend, work.resident.view());
  return search_trial(
      work, [baseline, &work](node_id source) { return baseline->search(source, work.mask); });
}

template <class Backend>
trial searcher_trial(const workload<Backend>& work) {
  const auto searcher =
      std::make_shared<graph::searcher<Backend>>(work.backend, work.resident.view());
  return search_trial(work, [searcher, &work](node_id source) {
    return searcher->search(source, {.kinds = work.mask}).depths;
  });
}

struct member_of_set {
  const set_word* words;

  VYRE_HOST_DEVICE std::uint32_t operator()(std::uint64_t node) const {
    return (words[node / 32] >> node % 32 & 1U) != 0 ? 0 : unreached;
  }
};

template <class Backend>
trial batch_trial(const workload<Backend>& work) {
  const graph::graph_view<> view = work.resident.view();
  std::vector<node_id> listed;
  listed.reserve(work.answers.size());
  for (const answer& each : work.answers) listed.push_back(each.source);
  const auto sources = std::make_shared<buffer<node_id>>(to_device(work.backend, listed));
  const auto searcher = std::make_shared<graph::batch_searcher<Backend>>(work.backend, view);
  const auto search = [sources, searcher, &work] {
    return searcher->search({*sources}, {.kinds = work.mask});
  };
  const graph::batch_result result = search();
  for (std::size_t query = 0; query < listed.size(); ++query) {
    require_digest(work.backend, view.nodes(),
                   member_of_set{result.reached.data() + query * graph::set_words(view.nodes())},
                   work.answers[query].set, listed[query]);
  }
  return {0, search, work.label()};
}

template <class Backend>
trial top_down_batch_trial(const workload<Backend>& work) {
  const trial each = top_down_trial(work);
  return {0,
          [each, &work] {
            for (std::size_t search = 0; search < work.answers.size(); ++search) each.run();
          },
          "one source after another"};
}

/// Cycles through seeded frontiers of a sixteenth of the nodes, as bitsets on the host.
template <class Backend, class Step>
trial step_trial(const workload<Backend>& work, const Step& step) {
  constexpr unsigned bits = 8 * sizeof(set_word);
  const host_graph host{work.backend, work.resident.view().forward};
  const std::vector<set_word> empty(detail::ceil_div(host.nodes(), bits));
  std::vector<std::vector<set_word>> frontiers(64, empty);
  std::vector<set_word> next = empty;
  std::uint64_t draw = 0;
  for (std::vector<set_word>& frontier : frontiers) {
    std::vector<set_word> expected = empty;
    for (node_id node = 0; node < host.nodes(); ++node) {
      if (random_bits(sources_seed, draw++) % 16 != 0) continue;
      frontier[node / bits] |= set_word{1} << node % bits;
      host.for_each_target(node, work.mask, [&](node_id target, bool allowed) {
        if (allowed) expected[target / bits] |= set_word{1} << target % bits;
      });
    }
    step(frontier, next);
    if (next != expected) throw std::runtime_error{"a step's result is wrong"};
  }
  return {0,
          [frontiers, next, step, turn = std::size_t{0}]() mutable {
            step(frontiers[turn++ % frontiers.size()], next);
          },
          std::to_string(host.targets.size()) + " edges"};
}

template <class Backend>
trial stepper_trial(const workload<Backend>& work) {
  const auto stepper =
      std::make_shared<graph::stepper<Backend>>(work.backend, work.resident.view());
  return step_trial(work, [stepper, &work](span<const set_word> frontier, span<set_word> next) {
    stepper->step_from_host(frontier, next, {.kinds = work.mask});
  });
}

template <class Backend>
trial top_down_step_trial(const workload<Backend>& work) {
  const graph::graph_view<> view = work.resident.view();
  const std::size_t words = detail::ceil_div(view.nodes(), 32U);
  const auto sets = std::make_shared<buffer<std::uint32_t>>(work.backend, 2 * words);
  return step_trial(work, [&work, view, words, sets](span<const std::uint32_t> frontier,
                                                     span<std::uint32_t> next) {
    const span<std::uint32_t> from = sets->view().first(words);
    const span<std::uint32_t> to = sets->view().subspan(words);
    work.backend.copy_to_device_async(frontier, from);
    work.backend.fill_bytes(to, 0);
    detail::for_each_index(work.backend, view.nodes(),
                           push_from_node{view.forward, work.mask, from.data(), to.data()});
    work.backend.copy_to_host(to, next);
  });
}

struct sum_edges {
  graph::edge_list<> list;

  VYRE_HOST_DEVICE void operator()(std::uint64_t edge, graph::detail::inspection& found) const {
    found.sum += graph::detail::edge_hash(list.sources[edge], list.targets[edge],
                                          list.kinds.empty() ? 1 : list.kinds[edge]);
  }
};

/// The reverse is built, and not shared by the promise of symmetry.
template <class Backend>
trial build_trial(const Backend& backend, unsigned kinds) {
  const auto edges = std::make_shared<device_edges>(generate(backend, shape::kron22, kinds));
  const std::uint64_t count = edges->sources.size();
  const graph::resident_graph built{backend, edges->view()};
  const graph::graph_view<> view = graph::checked_view(backend, built.view());
  if (graph::detail::require_rows(backend, view.forward, count, false) !=
      graph::detail::inspect(backend, count, sum_edges{edges->view()}).sum) {
    throw std::runtime_error{"the rows do not hold the edges of the list"};
  }
  return {0, [backend, edges] { const graph::resident_graph timed{backend, edges->view()}; },
          std::to_string(count) + " edges"};
}

template <class Backend>
void add_cases(const std::string& contender) {
  using loaded = workload<Backend>;
  const lazy<Backend> device{[] { return Backend{}; }};
  const auto load = [&](shape of, sources from, unsigned kinds = 0) {
    return lazy<loaded>{[=] {
      return loaded{device.get(), generate(device.get(), of, kinds), from,
                    kinds == 0 ? graph::all_kinds : two_kinds};
    }};
  };
  const auto add = [](const std::string& name, const lazy<loaded>& work,
                      trial (*prepare)(const loaded&)) {
    add_benchmark("graph/" + name, [work, prepare] { return prepare(work.get()); });
  };
  const auto add_search = [&](const std::string& name, const lazy<loaded>& work) {
    add(name + "/" + contender, work, searcher_trial<Backend>);
    add(name + "/top_down", work, top_down_trial<Backend>);
  };

  add_benchmark("graph/build-kron22/" + contender, [=] { return build_trial(device.get(), 0); });
  add_benchmark("graph/build-kron22-kinds/" + contender,
                [=] { return build_trial(device.get(), kind_count); });

  const lazy<loaded> kron = load(shape::kron22, sources::random);
  add_search("bfs-kron22", kron);
  add_search("bfs-urand22", load(shape::urand22, sources::random));
  add_search("bfs-grid2048", load(shape::grid2048, sources::node_zero));
  add_search("bfs-kron22-masked", load(shape::kron22, sources::random, kind_count));
  add_search("bfs-star10m", load(shape::star10m, sources::node_zero));
  add("bfs-chain1m/" + contender, load(shape::chain1m, sources::node_zero),
      searcher_trial<Backend>);
  add("reach64-kron22/" + contender, kron, batch_trial<Backend>);
  add("reach64-kron22/top_down", kron, top_down_batch_trial<Backend>);

  const lazy<loaded> small = load(shape::urand8193, sources::node_zero, kind_count);
  add("step-8193/" + contender, small, stepper_trial<Backend>);
  add("step-8193/top_down", small, top_down_step_trial<Backend>);
}

}  // namespace vyre::bench::graphs
