// Packs the nodes of a token/fact graph: checks their payload ranges, sorts them by id, and refuses
// an id that comes twice.
#pragma once

#include <cstdint>
#include <string>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/graph/detail/errors.hpp>
#include <vyre/graph/facts.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::graph::detail {

/// Also lists the low halves of the ids, and the nodes' places in the list.
template <class Kind>
struct check_payloads {
  const fact_node<Kind>* nodes;
  std::uint64_t slab_bytes;
  std::uint32_t* halves;
  std::uint32_t* places;

  VYRE_HOST_DEVICE void operator()(std::uint64_t place, inspection& found) const {
    const fact_node<Kind> node = nodes[place];
    found.require(
        node.payload_offset <= slab_bytes && node.payload_bytes <= slab_bytes - node.payload_offset,
        place);
    halves[place] = static_cast<std::uint32_t>(node.id);
    places[place] = static_cast<std::uint32_t>(place);
  }
};

template <class Kind>
struct gather_high_halves {
  const fact_node<Kind>* nodes;
  const std::uint32_t* places;
  std::uint32_t* halves;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t index) const {
    halves[index] = static_cast<std::uint32_t>(nodes[places[index]].id >> 32U);
  }
};

template <class Kind>
struct gather_distinct_nodes {
  const fact_node<Kind>* nodes;
  const std::uint32_t* places;
  fact_node<Kind>* sorted;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    sorted[index] = nodes[places[index]];
    found.require(index == 0 || nodes[places[index - 1]].id != sorted[index].id, index);
  }
};

template <class Backend, class Kind>
buffer<fact_node<Kind>> pack_nodes(const Backend& backend, bulk<Backend>& primitives,
                                   span<const fact_node<Kind>> nodes, std::uint64_t slab_bytes) {
  const std::uint64_t count = nodes.size();
  buffer<std::uint32_t> halves{backend, count};
  buffer<std::uint32_t> places{backend, count};
  const inspection outside = inspect(
      backend, count, check_payloads<Kind>{nodes.data(), slab_bytes, halves.data(), places.data()});
  if (outside.any_bad()) {
    const fact_node<Kind> node = read_element(backend, nodes.data() + outside.first_bad);
    throw error{errc::invalid_argument, element_name("nodes", outside.first_bad),
                "the payload of id " + std::to_string(node.id) + ", " +
                    std::to_string(node.payload_bytes) + " bytes at " +
                    std::to_string(node.payload_offset) + ", ends past the slab's " +
                    std::to_string(slab_bytes) + " bytes",
                "correct the range, or pass the whole slab"}
        .at_item(outside.first_bad);
  }

  // Half an id at a time, since a sort of 64-bit keys would be one more to compile.
  buffer<std::uint32_t> sorted_halves{backend, count};
  buffer<std::uint32_t> by_low_half{backend, count};
  primitives.sort_by_key(halves, places, sorted_halves.view(), by_low_half.view());
  for_each_index(backend, count,
                 gather_high_halves<Kind>{nodes.data(), by_low_half.data(), halves.data()});
  primitives.sort_by_key(halves, by_low_half, sorted_halves.view(), places.view());

  buffer<fact_node<Kind>> sorted{backend, count};
  const inspection repeated = inspect(
      backend, count, gather_distinct_nodes<Kind>{nodes.data(), places.data(), sorted.data()});
  if (repeated.any_bad()) {
    const std::uint32_t first = read_element(backend, places.data() + repeated.first_bad - 1);
    const std::uint32_t second = read_element(backend, places.data() + repeated.first_bad);
    throw error{errc::invalid_argument, element_name("nodes", second),
                "the id " + std::to_string(read_element(backend, nodes.data() + second).id) +
                    " is also that of " + element_name("nodes", first),
                "give each node an id of its own"}
        .at_item(second);
  }
  return sorted;
}

}  // namespace vyre::graph::detail
