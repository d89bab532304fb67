// The checks of the caller's compressed rows and lists of edges. They run on the device, and the
// host reads back only what an error has to name.
#pragma once

#include <cstdint>
#include <string>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/graph/detail/build/rows.hpp>
#include <vyre/graph/detail/errors.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::graph::detail {

/// Sums of these tell two multisets of edges apart, whatever their order.
VYRE_HOST_DEVICE constexpr std::uint64_t edge_hash(std::uint64_t source, std::uint64_t target,
                                                   std::uint64_t kinds) {
  return mix_bits(mix_bits(~(source << 32U | target)) + kinds);
}

template <class Offset>
struct check_offsets {
  span<const Offset> offsets;
  std::uint64_t edges;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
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

  VYRE_HOST_DEVICE void operator()(std::uint64_t run, inspection& found) const {
    sources.for_each_in(run, [&](std::uint64_t edge, std::uint64_t near) {
      const std::uint64_t far = rows.targets[edge];
      found.require(far < rows.offsets.size() - 1, edge);
      found.sum += edge_hash(is_reverse ? far : near, is_reverse ? near : far, rows.kinds_of(edge));
    });
  }
};

template <class Backend, class Offset>
void require_offsets(const Backend& backend, span<const Offset> offsets, std::uint64_t edges,
                     const std::string& name) {
  require_on_device(backend, offsets, name);
  const inspection found = inspect(backend, offsets.size(), check_offsets<Offset>{offsets, edges});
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
  const inspection found =
      inspect(backend, sources.runs(), check_targets<Layout>{rows, sources, is_reverse});
  if (found.any_bad()) {
    throw_no_such_node(side + "targets", found.first_bad,
                       read_element(backend, rows.targets.data() + found.first_bad), nodes);
  }
  return found.sum;
}

/// The checksum is 0 if the list is its own transpose.
template <class Layout>
struct check_edges {
  edge_list<Layout> edges;
  bool symmetric;

  VYRE_HOST_DEVICE void operator()(std::uint64_t edge, inspection& found) const {
    const node_id source = edges.sources[edge];
    const node_id target = edges.targets[edge];
    found.require(source < edges.nodes && target < edges.nodes, edge);
    if (!symmetric) return;
    const std::uint64_t kinds = edges.kinds.empty() ? 1 : edges.kinds[edge];
    found.sum += edge_hash(source, target, kinds) - edge_hash(target, source, kinds);
  }
};

template <class Backend, class Layout>
void require_valid(const Backend& backend, const edge_list<Layout>& edges, bool symmetric) {
  const std::uint64_t count = edges.sources.size();
  require_counts_fit<Layout>(edges.nodes, count);
  require_array(backend, edges.sources, count, "sources");
  require_array(backend, edges.targets, count, "targets");
  if (!edges.kinds.empty()) require_array(backend, edges.kinds, count, "kinds");

  const inspection found = inspect(backend, count, check_edges<Layout>{edges, symmetric});
  if (found.any_bad()) {
    const std::uint64_t edge = found.first_bad;
    const node_id source = read_element(backend, edges.sources.data() + edge);
    if (source >= edges.nodes) throw_no_such_node("sources", edge, source, edges.nodes);
    throw_no_such_node("targets", edge, read_element(backend, edges.targets.data() + edge),
                       edges.nodes);
  }
  if (found.sum != 0) {
    throw error{errc::invalid_argument, "symmetric",
                "some edge is not listed as often the other way with the same kinds",
                "list every edge both ways, or leave the option off"};
  }
}

}  // namespace vyre::graph::detail
