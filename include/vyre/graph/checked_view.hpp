// Admits the caller's own compressed rows, without a copy. Traversals trust a view, so this is
// where a bad offset or target becomes an error and not a fault on the device.
#pragma once

#include <cstdint>
#include <string>

#include <vyre/core/backend.hpp>
#include <vyre/graph/detail/build/inspection.hpp>
#include <vyre/graph/detail/build/rows.hpp>
#include <vyre/graph/view.hpp>
#include <vyre/parallel/ranks.hpp>

namespace vyre::graph {
namespace detail {

template <class Offset>
struct check_offsets {
  span<const Offset> offsets;
  std::uint64_t edges;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, findings& found) const {
    const std::uint64_t offset = offsets[index];
    found.require(index == 0 ? offset == 0 : offset >= offsets[index - 1], index);
    found.require(index + 1 == offsets.size() ? offset == edges : offset <= edges, index);
  }
};

template <class Layout>
struct check_targets {
  adjacency<Layout> rows;
  ranks<typename Layout::offset_type> sources;
  bool is_reverse;

  VYRE_HOST_DEVICE void operator()(std::uint64_t run, findings& found) const {
    sources.for_each_in(run, [&](std::uint64_t edge, std::uint64_t near) {
      const std::uint64_t far = rows.targets[edge];
      found.require(far < rows.offsets.size() - 1, edge);
      found.checksum +=
          edge_hash(is_reverse ? far : near, is_reverse ? near : far, rows.kinds_of(edge));
    });
  }
};

template <class Backend, class Offset>
void require_offsets(const Backend& backend, span<const Offset> offsets, std::uint64_t edges,
                     const std::string& name) {
  backend.require_reachable(offsets.data(), offsets.size_bytes(), name);
  const findings found = inspect(backend, offsets.size(), check_offsets<Offset>{offsets, edges});
  if (!found.any_bad()) return;
  const std::uint64_t index = found.first_bad;
  const Offset offset = read_element(backend, offsets.data() + index);
  const Offset before = index == 0 ? 0 : read_element(backend, offsets.data() + index - 1);
  std::string cause = "it is " + std::to_string(offset);
  if (index == 0 && offset != 0) {
    cause += ", not 0";
  } else if (offset < before) {
    cause += ", less than the " + std::to_string(before) + " before it";
  } else {
    cause += ", but there are " + std::to_string(edges) + " targets";
  }
  throw error{errc::invalid_argument, element_name(name, index), cause,
              "make the offsets rise from 0 to the number of edges"}
      .at_item(index);
}

/// Returns the checksum of the edges, each taken in its forward direction.
template <class Backend, class Layout>
std::uint64_t require_rows(const Backend& backend, const adjacency<Layout>& rows,
                           std::uint64_t edges, bool is_reverse) {
  const std::string side = is_reverse ? "reverse." : "forward.";
  if (rows.offsets.empty()) {
    if (rows.targets.empty() && rows.kinds.empty()) return 0;
    throw error{errc::invalid_argument, side + "offsets", "there are edges but no offsets",
                "give an offset for each node, and one more"};
  }
  const std::uint64_t nodes = rows.offsets.size() - 1;
  require_counts_fit<Layout>(nodes, edges);
  require_array(backend, rows.targets, edges, side + "targets");
  if (!rows.kinds.empty()) require_array(backend, rows.kinds, edges, side + "kinds");
  require_offsets(backend, rows.offsets, edges, side + "offsets");

  const auto sources = sources_of_edges(rows.offsets, edges);
  const findings found =
      inspect(backend, sources.runs(), check_targets<Layout>{rows, sources, is_reverse});
  if (found.any_bad()) {
    throw_no_such_node(side + "targets", found.first_bad,
                       read_element(backend, rows.targets.data() + found.first_bad), nodes);
  }
  return found.checksum;
}

}  // namespace detail

/// Returns `graph` if traversals can trust it, and otherwise throws an error that names the array
/// and the first bad index. Rows may be in any order. The reverse, if there is one, is held against
/// the forward edges by a 64-bit checksum. Synchronises twice for each direction.
template <backend Backend, class Layout = layout<>>
[[nodiscard]] graph_view<Layout> checked_view(const Backend& backend,
                                              const graph_view<Layout>& graph) {
  const trace_range range = backend.trace("vyre::graph::checked_view");
  const std::uint64_t forward = detail::require_rows(backend, graph.forward, graph.edges(), false);
  const char* const remedy = "leave it empty, and call resident_graph::with_reverse";
  if (graph.has_reverse() && graph.reverse.offsets.size() != graph.forward.offsets.size()) {
    throw error{errc::invalid_argument, "reverse.offsets",
                "it has " + std::to_string(graph.reverse.offsets.size()) +
                    " elements, and forward.offsets has " +
                    std::to_string(graph.forward.offsets.size()),
                "give both an offset for each node, and one more"};
  }
  if (graph.has_reverse() && graph.reverse.kinds.empty() != graph.forward.kinds.empty()) {
    throw error{errc::invalid_argument, "reverse", "only one direction has kinds", remedy};
  }
  const std::uint64_t reverse = detail::require_rows(backend, graph.reverse, graph.edges(), true);
  if (graph.has_reverse() && reverse != forward) {
    throw error{errc::invalid_argument, "reverse",
                "its edges and kinds are not those of forward, turned round", remedy};
  }
  return graph;
}

}  // namespace vyre::graph
