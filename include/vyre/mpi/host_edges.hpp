// What a rank brings to a `partitioned_graph`, and what it then owns.
#pragma once

#include <cstdint>

#include <vyre/core/span.hpp>
#include <vyre/graph/view.hpp>

namespace vyre::mpi {

/// The nodes from `first` on that one rank owns.
struct node_block {
  graph::node_id first = 0;
  graph::node_id size = 0;
};

/// The edges that one rank brings, in host memory. They may have any ends, in any order.
template <class Layout = graph::layout<>>
struct host_edges {
  std::uint64_t nodes = 0;  ///< The ids are those below the greatest that any rank gives here.
  span<const graph::node_id> sources{};
  span<const graph::node_id> targets{};
  /// Masks. If empty, these edges have the mask 1.
  span<const typename Layout::kinds_type> kinds{};
};

}  // namespace vyre::mpi
