// The plans of one traversal over one graph. Each requested mode keeps its own, so that a captured
// graph's addresses stay valid whatever is asked later.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/detail/errors.hpp>
#include <vyre/graph/detail/traverse/search_machine.hpp>
#include <vyre/graph/memory_need.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/phase_loop.hpp>

namespace vyre::graph::detail {

/// The mode that the budget allows, with its scratch memory.
template <class Policy>
struct traversal_plan {
  /// Falls back to the leanest mode if `wanted` and `output_bytes` more do not fit the budget.
  template <class Backend>
  traversal_plan(const Backend& backend, traversal kind, graph_size size, mode wanted,
                 std::uint64_t output_bytes)
      : way{affordable_mode(kind, size, wanted, tuning_for<Policy>(size), output_bytes,
                            backend.budget() - backend.bytes_in_use())},
        shape{kind, size, way, tuning_for<Policy>(size)},
        blocks{min<std::uint64_t>((size.nodes + size.edges) / Policy::items_for_block + 1,
                                  Policy::max_blocks)},
        records{backend, phase_scratch_bytes},
        summary{backend, 1},
        frontier{backend, shape.frontier_words},
        queues{backend, shape.queues * shape.queue_room},
        list{backend, shape.list_room},
        entered{backend, shape.entered_words},
        sets{backend, shape.set_words_of_labels},
        wide{backend, shape.wide_words} {}

  mode way;
  scratch_shape shape;
  std::uint64_t blocks;
  buffer<std::byte> records;
  buffer<search_summary> summary;
  buffer<std::uint32_t> frontier;
  buffer<std::uint32_t> queues;
  buffer<long_segment> list;
  buffer<std::uint32_t> entered;  ///< The nodes that an edge enters, then those that one leaves.
  buffer<std::uint32_t> sets;
  buffer<std::uint64_t> wide;

  [[nodiscard]] const std::uint32_t* entered_when(direction towards) const {
    return entered.data() + (towards == direction::forward ? 0 : entered.size() / 2);
  }

  [[nodiscard]] search_plan<Policy> for_search(direction towards, float pull_ratio) {
    if (way == mode::dense_pull) pull_ratio = std::numeric_limits<float>::infinity();
    return {{list.data()},
            frontier.data(),
            queues.data(),
            shape.queue_room,
            shape.queue_limit,
            entered_when(towards),
            entered.empty() ? 0 : pull_ratio};
  }

  [[nodiscard]] bit_labels bits(std::uint32_t* depths) {
    return {sets.data(), sets.data() + sets.size() / 2, depths};
  }

  template <class Backend, class Machine>
  void run(const Backend& backend, const Machine& machine) {
    run_phases<Policy::block_threads>(backend, blocks, machine, records.data());
  }
};

template <class Offset>
struct find_nonempty_rows {
  const Offset* offsets;
  node_id nodes;
  std::uint32_t* set;

  VYRE_HOST_DEVICE void operator()(std::uint64_t word) const {
    std::uint32_t bits = 0;
    const std::uint64_t first = word * bits_in_word;
    for (std::uint64_t node = first; node < first + bits_in_word && node < nodes; ++node) {
      if (offsets[node + 1] != offsets[node]) bits |= bit_of(static_cast<std::uint32_t>(node));
    }
    set[word] = bits;
  }
};

/// What a stepper and the searchers share: a backend, a graph, and the plans made for them.
template <class Backend, class Layout, class Policy>
class traverser {
 public:
  /// Makes the plan for a mode. Returns the mode that the budget allows.
  mode reserve(mode wanted = mode::automatic) { return plan_in(wanted, direction::forward, 0).way; }

  [[nodiscard]] plan_cache_stats plan_cache() const { return stats_; }

  /// Frees the plans. Graphs captured from them must not be replayed.
  void release() {
    for (auto& plan : plans_) plan.reset();
    stats_.entries = 0;
  }

 protected:
  traverser(const Backend& backend, const graph_view<Layout>& graph, traversal kind)
      : backend_{backend}, graph_{graph}, kind_{kind} {
    const adjacency<Layout> sides[] = {graph.forward, graph.reverse};
    for (const adjacency<Layout>& rows : sides) {
      require_on_device(backend, rows.offsets, "offsets");
      require_on_device(backend, rows.targets, "targets");
      require_on_device(backend, rows.kinds, "kinds");
    }
  }

  [[nodiscard]] node_id nodes() const { return graph_.nodes(); }

  /// A graph of no nodes is its own reverse.
  [[nodiscard]] bool has_reverse() const { return graph_.has_reverse() || nodes() == 0; }

  /// `output_bytes` are what the caller is about to allocate besides.
  traversal_plan<Policy>& plan_in(mode wanted, direction towards, std::uint64_t output_bytes) {
    if (wanted > mode::dense_pull || wanted < mode::automatic) {
      throw error{errc::invalid_argument, "mode", "it is not one of graph::mode's values",
                  "pass one"};
    }
    if (!has_reverse() && towards == direction::backward)
      throw_needs_reverse("direction::backward");
    if (!has_reverse() && wanted == mode::dense_pull) throw_needs_reverse("mode::dense_pull");

    std::optional<traversal_plan<Policy>>& plan = plans_[static_cast<unsigned>(wanted)];
    backend_.count_plan(plan.has_value());
    ++(plan ? stats_.hits : stats_.misses);
    if (!plan) {
      plan = make(wanted, output_bytes);
      ++stats_.entries;
    }
    return *plan;
  }

  void require_sources(const source_list& sources) const {
    if (sources.data() != nullptr) {
      backend_.require_reachable(sources.data(), sources.size() * sizeof(node_id), "sources");
    }
  }

  /// Reads a search's summary, which is its one synchronisation, and throws for a bad source.
  [[nodiscard]] search_summary read_summary(const traversal_plan<Policy>& plan,
                                            bool has_owners = false) const {
    const search_summary summary = read_element(backend_, plan.summary.data());
    if (summary.first_bad_source == no_bad_source) return summary;
    throw_bad_source(summary.first_bad_source, nodes(), has_owners);
  }

  Backend backend_;
  graph_view<Layout> graph_;

 private:
  [[nodiscard]] traversal_plan<Policy> make(mode wanted, std::uint64_t output_bytes) const {
    traversal_plan<Policy> plan{
        backend_, kind_, {nodes(), graph_.edges(), has_reverse()}, wanted, output_bytes};
    const std::uint64_t words = plan.entered.size() / 2;
    using finder = find_nonempty_rows<typename Layout::offset_type>;
    for_each_index(backend_, words,
                   finder{graph_.reverse.offsets.data(), nodes(), plan.entered.data()});
    for_each_index(backend_, words,
                   finder{graph_.forward.offsets.data(), nodes(), plan.entered.data() + words});
    return plan;
  }

  traversal kind_;
  std::optional<traversal_plan<Policy>> plans_[static_cast<unsigned>(mode::dense_pull) + 1];
  plan_cache_stats stats_;
};

}  // namespace vyre::graph::detail
