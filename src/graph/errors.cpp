#include <vyre/graph/detail/errors.hpp>

#include <string>

namespace vyre::graph::detail {

error kind_past_mask(std::string_view place, std::uint64_t kind, unsigned bits) {
  return {errc::limit_exceeded, place,
          "kind " + std::to_string(kind) + " has no bit in a mask of " + std::to_string(bits),
          bits < 64 ? "number the kinds from 0, or use a graph::layout with wider kinds"
                    : "number the kinds from 0, and let those that no query tells apart share"};
}

void throw_no_such_node(std::string_view array, std::uint64_t index, node_id node,
                        std::uint64_t nodes) {
  throw error{errc::invalid_argument, element_name(array, index),
              "there is no node " + std::to_string(node) + " in a graph of " +
                  std::to_string(nodes) + " nodes",
              "number the nodes from 0, and count them all"}
      .at_item(index);
}

void throw_bad_source(std::uint64_t source, node_id nodes, bool has_owners) {
  const std::string index = "[" + std::to_string(source) + "]";
  const std::string remedy = "pass node ids below " + std::to_string(nodes);
  const error refusal =
      has_owners
          ? error{errc::invalid_argument, "sources" + index + " or owners" + index,
                  "there is no such node or query",
                  remedy + ", and owners below the number of queries"}
          : error{errc::invalid_argument, "sources" + index, "there is no such node", remedy};
  throw refusal.at_item(source);
}

void throw_needs_reverse(const char* place) {
  throw error{errc::invalid_argument, place,
              "it follows edges backward, and the graph has no reverse",
              "build the graph with its reverse, or add one with resident_graph::with_reverse"};
}

void require_target(std::uint64_t target, node_id nodes) {
  if (target >= nodes) {
    throw error{errc::invalid_argument, "target", "there is no node " + std::to_string(target),
                "pass a node id below " + std::to_string(nodes)};
  }
}

void require_counts_fit(std::uint64_t nodes, std::uint64_t edges, unsigned offset_bits) {
  if (nodes > no_node) {
    throw error{errc::limit_exceeded, "nodes",
                std::to_string(nodes) + " nodes are more than 32-bit ids can number",
                "split the graph"};
  }
  if (offset_bits < 64 && edges >> offset_bits != 0) {
    throw error{errc::overflow, "edges",
                std::to_string(edges) + " edges are more than " + std::to_string(offset_bits) +
                    "-bit offsets can count",
                "use a graph::layout with std::uint64_t offsets"};
  }
}

}  // namespace vyre::graph::detail
