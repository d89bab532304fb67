// The tuning of the traversals. No result depends on it.
#pragma once

namespace vyre::graph {

/// To change a member, derive from this and hide it.
template <class Backend>
struct default_policy {
  static constexpr unsigned block_threads = 1024;
  /// Fewer than the device holds leave room for other work.
  static constexpr unsigned max_blocks = 1024;
  /// A graph gets a block for this many of its nodes and edges.
  static constexpr unsigned items_for_block = Backend::lanes == 1 ? 32768 : 2048;
  /// A level with no more nodes and edges runs in one block, without the grid's barrier.
  static constexpr unsigned small_level = Backend::lanes == 1 ? 8192 : 1024;
  /// The edges that a lane has in flight in a dense level.
  static constexpr unsigned unroll = Backend::lanes == 1 ? 1 : 4;
  /// A node with more edges is shared among all warps.
  static constexpr unsigned warp_degree = Backend::lanes == 1 ? 2048 : 128;
  /// A level uses the queue up to this many edges, or a 32nd of the nodes if that is more.
  static constexpr unsigned queue_edges = 32768;
  /// A step fills its queue by atomics in a graph of up to this many nodes, and else by a scan.
  static constexpr unsigned atomic_fill_nodes = 65536;
  /// A search pulls once the frontier's edges, times this, outnumber those of unreached nodes.
  static constexpr float pull_ratio = 8;
  /// A batch pulls once the frontier's edges, times this, outnumber the graph's.
  static constexpr float batch_pull_ratio = 4;
};

}  // namespace vyre::graph
