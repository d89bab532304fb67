// What the checks of a graph's arrays share: a checksum of edges, and the errors' wording.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/arguments.hpp>
#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/view.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::graph::detail {

using vyre::detail::element_name;
using vyre::detail::findings;
using vyre::detail::inspect;
using vyre::detail::mix_bits;
using vyre::detail::read_element;
using vyre::detail::require_array;

/// Sums of these tell two multisets of edges apart, whatever their order.
VYRE_HOST_DEVICE constexpr std::uint64_t edge_hash(std::uint64_t source, std::uint64_t target,
                                                   std::uint64_t kinds) {
  return mix_bits(mix_bits(~(source << 32U | target)) + kinds);
}

[[noreturn]] inline void throw_no_such_node(std::string_view array, std::uint64_t index,
                                            node_id node, std::uint64_t nodes) {
  throw error{errc::invalid_argument, element_name(array, index),
              "there is no node " + std::to_string(node) + " in a graph of " +
                  std::to_string(nodes) + " nodes",
              "number the nodes from 0, and count them all"}
      .at_item(index);
}

template <class Layout>
void require_counts_fit(std::uint64_t nodes, std::uint64_t edges) {
  using offset_type = typename Layout::offset_type;
  if (nodes > no_node) {
    throw error{errc::limit_exceeded, "nodes",
                std::to_string(nodes) + " nodes are more than 32-bit ids can number",
                "split the graph"};
  }
  if (edges > std::numeric_limits<offset_type>::max()) {
    throw error{errc::overflow, "edges",
                std::to_string(edges) + " edges are more than " +
                    std::to_string(8 * sizeof(offset_type)) + "-bit offsets can count",
                "use a graph::layout with std::uint64_t offsets"};
  }
}

}  // namespace vyre::graph::detail
