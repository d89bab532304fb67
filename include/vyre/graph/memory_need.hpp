// The device memory that each traversal takes in each mode, known before the graph is uploaded.
// The traversals allocate from the same counts.
#pragma once

#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/graph/policy.hpp>
#include <vyre/parallel/expand.hpp>

namespace vyre::graph {

/// The call whose memory is asked for.
enum class traversal {
  step,
  search,
  search_with_parents,
  batch,  ///< Of 64 queries, without depths.
};

/// All that the memory depends on.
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

/// What a policy says of the scratch memory for one graph.
struct scratch_tuning {
  std::uint64_t queue_edges;
  std::uint64_t max_blocks;
  std::uint64_t list_room;
  std::uint64_t max_edges;
};

template <class Policy>
scratch_tuning tuning_for(graph_size size) {
  static_assert(Policy::max_blocks > 0, "max_blocks sizes scratch memory, so 0 cannot mean no cap");
  using balancer = expansion<Policy::warp_degree>;
  return {Policy::queue_edges, Policy::max_blocks, balancer::list_room(size.nodes, size.edges),
          balancer::max_items};
}

/// The element counts of a traversal's arrays.
struct scratch_shape {
  scratch_shape(traversal kind, graph_size size, mode way, const scratch_tuning& tuning);

  /// The nodes that a step may queue, or the edges that a search may claim.
  std::uint64_t queue_limit = 0;
  std::uint64_t frontier_words = 0;
  std::uint32_t queue_room = 0;
  std::uint64_t queues = 0;
  std::uint64_t list_room = 0;
  std::uint64_t entered_words = 0;
  std::uint64_t set_words_of_labels = 0;
  std::uint64_t wide_words = 0;  ///< A step's block sums, or a batch's labels.
  std::uint64_t output_bytes = 0;

  [[nodiscard]] memory_need need() const;
};

/// `wanted`, or else the leanest mode, if it fits in `free` bytes beside the output. Throws if
/// neither does.
[[nodiscard]] mode affordable_mode(traversal kind, graph_size size, mode wanted,
                                   const scratch_tuning& tuning, std::uint64_t output_bytes,
                                   std::uint64_t free);

}  // namespace detail

/// What the first owning call of a traversal allocates. `mode::dense_push` needs the least.
template <backend Backend, class Policy = default_policy<Backend>>
[[nodiscard]] memory_need plan_memory(traversal kind, graph_size size, mode way = mode::automatic) {
  return detail::scratch_shape{kind, size, way, detail::tuning_for<Policy>(size)}.need();
}

}  // namespace vyre::graph
