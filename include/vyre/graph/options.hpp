// What a traversal can be asked, and what it answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include <vyre/core/span.hpp>
#include <vyre/graph/view.hpp>
#include <vyre/parallel/bitset.hpp>

namespace vyre::graph {

/// A set of nodes is an array of these. Node v is bit v % 32 of word v / 32.
using set_word = std::uint32_t;

[[nodiscard]] VYRE_HOST_DEVICE constexpr std::size_t set_words(node_id nodes) {
  return detail::words_for(nodes);
}

/// The depth of a node that a search did not reach.
inline constexpr std::uint32_t unreached = UINT32_MAX;

enum class direction {
  forward,
  backward,  ///< From an edge's target to its source. The graph must have its reverse.
};

/// How a frontier is expanded. Results do not depend on it.
enum class mode {
  automatic,         ///< One of the others at each level, by the frontier's size and edges.
  queue_by_atomics,  ///< From a list of the frontier's nodes.
  queue_by_scan,     ///< The same, but a step makes the list in order, by a prefix sum.
  dense_push,        ///< Straight from the frontier's bits. It needs the least memory.
  dense_pull,        ///< Each node looks for an edge from the frontier. It needs the reverse.
};

struct step_options {
  std::uint64_t kinds = all_kinds;  ///< An edge is followed if it has one of these.
  graph::direction direction = graph::direction::forward;
  graph::mode mode = graph::mode::automatic;
};

struct search_options {
  std::uint64_t kinds = all_kinds;  ///< An edge is followed if it has one of these.
  graph::direction direction = graph::direction::forward;
  std::uint32_t max_depth = unreached;  ///< Nodes further away count as not reached.
  graph::mode mode = graph::mode::automatic;
};

/// The expression of a path query gives its kinds and directions.
struct path_options {
  std::uint32_t max_depth = unreached;  ///< The most edges in a path.
};

/// Where a search starts: one node, or a list in device memory, which may have repeats.
class source_list {
 public:
  /// 64 bits wide, so that a larger number, such as a fact's id, is refused and not cut short.
  source_list(std::uint64_t node)
      : node_{node < no_node ? static_cast<node_id>(node) : no_node}, size_{1} {}

  template <class Range>
    requires std::is_convertible_v<const Range&, span<const node_id>>
  source_list(const Range& nodes)
      : list_{span<const node_id>{nodes}.data()}, size_{std::size(nodes)} {}

  [[nodiscard]] VYRE_HOST_DEVICE std::size_t size() const { return size_; }
  /// The list, or null for one node.
  [[nodiscard]] VYRE_HOST_DEVICE const node_id* data() const { return list_; }
  VYRE_HOST_DEVICE node_id operator[](std::size_t index) const {
    return list_ != nullptr ? list_[index] : node_;
  }

 private:
  const node_id* list_ = nullptr;
  node_id node_ = no_node;
  std::size_t size_;
};

/// The `first_bad_source` of a search whose sources are all nodes.
inline constexpr std::uint64_t no_bad_source = UINT64_MAX;

struct search_summary {
  std::uint64_t reached = 0;  ///< Nodes that have a depth.
  std::uint64_t depth_sum = 0;
  /// The index of the first source that is out of range. `_async` calls skip such sources.
  std::uint64_t first_bad_source = no_bad_source;
  std::uint32_t max_depth = 0;

  friend bool operator==(const search_summary&, const search_summary&) = default;
};

/// A step of a path, from its source towards its target.
struct hop {
  node_id from = no_node;
  node_id to = no_node;
  std::uint64_t kinds = 0;  ///< The edge's whole mask.
  bool inverse = false;     ///< The edge itself goes from `to` to `from`.

  friend bool operator==(const hop&, const hop&) = default;
};

struct plan_cache_stats {
  std::uint64_t entries = 0;
  std::uint64_t hits = 0;
  std::uint64_t misses = 0;

  friend bool operator==(const plan_cache_stats&, const plan_cache_stats&) = default;
};

}  // namespace vyre::graph
