// The device memory that each traversal takes in each mode, known before the graph is uploaded.
// The traversals allocate from the same counts.
#pragma once

#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/graph/policy.hpp>
#include <vyre/parallel/expand.hpp>
#include <vyre/parallel/phase_loop.hpp>

namespace vyre::graph {

enum class traversal {
  step,
  search,
  search_with_parents,
  batch,  ///< Of 64 queries, without depths.
};

struct graph_size {
  node_id nodes = 0;
  std::uint64_t edges = 0;
  bool reverse = true;
};

/// In bytes, besides the graph.
struct memory_need {
  std::uint64_t frontier = 0;
  std::uint64_t scratch = 0;
  std::uint64_t output = 0;

  [[nodiscard]] std::uint64_t total() const { return frontier + scratch + output; }
};

namespace detail {

/// The element counts of a traversal's arrays.
template <class Policy>
struct scratch_shape {
  static_assert(Policy::max_blocks > 0, "max_blocks sizes scratch memory, so 0 cannot mean no cap");

  using expansion = vyre::detail::expansion<Policy::warp_degree>;

  scratch_shape(traversal kind, graph_size size, mode way) {
    const std::uint64_t words = set_words(size.nodes);
    const bool steps = kind == traversal::step;
    if (way == mode::automatic) {
      queue_limit = steps ? words : vyre::detail::max<std::uint64_t>(words, Policy::queue_edges);
    } else if (way == mode::queue_by_atomics || way == mode::queue_by_scan) {
      queue_limit = UINT64_MAX;
    }
    frontier_words = words;
    queue_room =
        static_cast<std::uint32_t>(vyre::detail::min<std::uint64_t>(queue_limit, size.nodes));
    queues = steps ? 1 : 2;
    list_room = expansion::list_room(size.nodes, size.edges);
    if (size.reverse && (way == mode::automatic || way == mode::dense_pull))
      entered_words = 2 * words;
    if (steps) {
      wide_words = queue_room != 0 ? Policy::max_blocks : 0;
    } else if (kind == traversal::batch) {
      set_words_of_labels = words;
      wide_words = 2 * std::uint64_t{size.nodes} + 64;
    } else {
      set_words_of_labels = 2 * words;
    }
    const std::uint64_t output_words =
        steps ? words
        : kind == traversal::batch
            ? 64 * words
            : std::uint64_t{size.nodes} * (kind == traversal::search ? 1 : 2);
    output_bytes = output_words * sizeof(std::uint32_t);
  }

  std::uint64_t queue_limit =
      0;  ///< The nodes that a step may queue, or the edges that a search may claim.
  std::uint64_t frontier_words = 0;
  std::uint32_t queue_room = 0;
  std::uint64_t queues = 0;
  std::uint64_t list_room = 0;
  std::uint64_t entered_words = 0;
  std::uint64_t set_words_of_labels = 0;
  std::uint64_t wide_words = 0;  ///< A step's block sums, or a batch's labels.
  std::uint64_t output_bytes = 0;

  [[nodiscard]] memory_need need() const {
    return {.frontier = (frontier_words + queues * queue_room) * sizeof(std::uint32_t),
            .scratch = vyre::detail::phase_scratch_bytes + sizeof(search_summary) +
                       list_room * sizeof(typename expansion::entry) +
                       (entered_words + set_words_of_labels) * sizeof(std::uint32_t) +
                       wide_words * sizeof(std::uint64_t),
            .output = output_bytes};
  }
};

}  // namespace detail

/// What the first owning call of a traversal allocates. `mode::dense_push` needs the least.
template <backend Backend, class Policy = default_policy<Backend>>
[[nodiscard]] memory_need plan_memory(traversal kind, graph_size size, mode way = mode::automatic) {
  return detail::scratch_shape<Policy>{kind, size, way}.need();
}

}  // namespace vyre::graph
