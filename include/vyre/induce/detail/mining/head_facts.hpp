// The facts of an index by relation, which is how mining takes them as examples, and the same
// facts less those that lead from an entity to itself.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/induce/fact_index.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/ranks.hpp>

namespace vyre::induce::detail {

struct write_atom_keys {
  index_view index;
  std::uint64_t* atoms;
  std::uint32_t* edges;

  VYRE_HOST_DEVICE void operator()(std::uint64_t edge) const {
    atoms[edge] = index.group_atoms[index.groups[edge]];
    edges[edge] = static_cast<std::uint32_t>(edge);
  }
};

/// The distinct facts, relation by relation.
struct head_facts {
  buffer<std::uint32_t> edges;
  buffer<std::uint32_t> offsets;

  template <class Backend>
  head_facts(const Backend& backend, bulk<Backend>& primitives, const index_view& index,
             std::uint64_t edge_count)
      : edges{backend, edge_count}, offsets{backend, std::uint64_t{index.relations} + 1} {
    buffer<std::uint64_t> atoms{backend, edge_count};
    buffer<std::uint64_t> sorted{backend, edge_count};
    buffer<std::uint32_t> unsorted{backend, edge_count};
    for_each_index(backend, edge_count, write_atom_keys{index, atoms.data(), unsorted.data()});
    primitives.sort_by_key(atoms, unsorted, sorted.view(), edges.view(),
                           key_bits_for(2 * index.relations));
    write_ranks(backend, ranks<std::uint64_t>{sorted, offsets.size(), 0}, offsets.data());
  }
};

/// For one index more than there are facts. Flags those that are no loop, and once the flags are
/// summed, writes their entities.
struct gather_unless_loop {
  index_view index;
  span<const std::uint32_t> edges;
  std::uint32_t* places;
  std::uint32_t* heads = nullptr;
  std::uint32_t* tails = nullptr;

  VYRE_HOST_DEVICE void operator()(std::uint64_t fact) const {
    const bool exists = fact < edges.size();
    const std::uint32_t head = exists ? index.group_entities[index.groups[edges[fact]]] : no_id;
    const std::uint32_t tail = exists ? index.others[edges[fact]] : no_id;
    if (heads == nullptr) {
      places[fact] = head != tail ? 1 : 0;
    } else if (head != tail) {
      heads[places[fact]] = head;
      tails[places[fact]] = tail;
    }
  }
};

/// An index of the facts r(a, b) with a other than b, unless that is all of them.
template <class Backend>
std::optional<fact_index> without_loops(const Backend& backend, bulk<Backend>& primitives,
                                        const index_view& index) {
  const std::uint64_t facts = read_element(backend, index.totals).edges / 2;
  head_facts all{backend, primitives, index, 2 * facts};
  buffer<std::uint32_t> places{backend, facts + 1};
  gather_unless_loop keep{index, all.edges.view().first(facts), places.data()};
  for_each_index(backend, places.size(), keep);
  primitives.exclusive_scan(places, places.view());
  for_each_index(backend, all.offsets.size(),
                 gather<>{places.data(), all.offsets.data(), all.offsets.data()});
  const std::vector<std::uint32_t> offsets = to_host(backend, all.offsets);
  if (offsets.back() == facts) return std::nullopt;

  buffer<std::uint32_t> heads{backend, facts};
  buffer<std::uint32_t> tails{backend, facts};
  keep.heads = heads.data();
  keep.tails = tails.data();
  for_each_index(backend, facts, keep);
  std::vector<pairs<std::uint32_t>> relations;
  for (std::uint32_t relation = 0; relation < index.relations; ++relation) {
    const std::uint32_t size = offsets[relation + 1] - offsets[relation];
    relations.push_back({heads.view().subspan(offsets[relation], size),
                         tails.view().subspan(offsets[relation], size)});
  }
  return fact_index{backend, relations};
}

}  // namespace vyre::induce::detail
