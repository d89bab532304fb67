// A traversal's plan: the mode that the budget allows, with its scratch memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/graph/detail/traverse/search_machine.hpp>
#include <vyre/graph/memory_need.hpp>
#include <vyre/parallel/phase_loop.hpp>

namespace vyre::graph::detail {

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

}  // namespace vyre::graph::detail
