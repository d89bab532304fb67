// The first half of mining: each fact is an example of its relation, so scoring gives the support
// of every rule. Heads go in waves, and only the rules with enough support are kept.
#pragma once

#include <bit>
#include <cstdint>

#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/induce/coverage.hpp>
#include <vyre/induce/mined_rule.hpp>
#include <vyre/parallel/inspect.hpp>
#include <vyre/parallel/ranks.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::induce::detail {

/// A body as a number: the chains, and then the stars. A star of one atom twice is that atom alone.
struct body_code {
  std::uint32_t atoms;

  struct parts {
    bool is_star;
    std::uint32_t left;
    std::uint32_t right;
  };

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t count() const { return 2 * atoms * atoms; }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t chain(std::uint32_t left,
                                                     std::uint32_t right) const {
    return left * atoms + right;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t star(std::uint32_t one, std::uint32_t other) const {
    return atoms * atoms + chain(vyre::detail::min(one, other), vyre::detail::max(one, other));
  }
  [[nodiscard]] VYRE_HOST_DEVICE parts split(std::uint32_t body) const {
    return {body >= atoms * atoms, body / atoms % atoms, body % atoms};
  }
};

struct write_atom_keys {
  index_view index;
  std::uint64_t* atoms;
  std::uint32_t* edges;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t edge) const {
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
                           static_cast<unsigned>(std::bit_width(2 * index.relations)));
    vyre::detail::write_ranks(
        backend, vyre::detail::ranks<std::uint64_t>{sorted, offsets.size(), 0}, offsets.data());
  }
};

struct fact_examples {
  index_view index;
  const std::uint32_t* edges;
  std::uint32_t first_head;
  std::uint32_t bodies;
  std::uint32_t* counts;

  template <class Context>
  VYRE_HOST_DEVICE example operator()(Context& /*ctx*/, std::uint64_t number) const {
    const std::uint32_t group = index.groups[edges[number]];
    return {index.group_entities[group], index.others[edges[number]],
            counts + std::uint64_t{index.group_atoms[group] - first_head} * bodies};
  }
};

/// Rules with enough support. A key is `head * bodies + body`.
struct candidate_list {
  buffer<std::uint64_t> keys;
  buffer<std::uint32_t> supports;
};

/// Counts the rules of a wave that have enough support, and lists them if there is room for it.
struct select_supported {
  span<const std::uint32_t> counts;
  body_code code;
  std::uint32_t first_head;
  const std::uint32_t* fact_offsets;
  std::uint64_t min_support;
  double min_head_coverage;
  std::uint64_t* found;
  std::uint64_t* keys = nullptr;
  std::uint32_t* supports = nullptr;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t slot) const {
    mined_rule rule;
    rule.support = counts[slot];
    if (rule.support == 0 || rule.support < min_support) return;
    const auto head = static_cast<std::uint32_t>(first_head + slot / code.count());
    const body_code::parts body = code.split(static_cast<std::uint32_t>(slot % code.count()));
    if (body.is_star && (body.left > body.right || body.left == head || body.right == head)) return;
    rule.head_pairs = fact_offsets[head + 1] - fact_offsets[head];
    if (rule.head_coverage() < min_head_coverage) return;
    const std::uint64_t place = relaxed::add(ctx, found, 1);
    if (keys == nullptr) return;
    keys[place] = std::uint64_t{first_head} * code.count() + slot;
    supports[place] = counts[slot];
  }
};

template <class Backend, class T>
span<T> extend(const Backend& backend, buffer<T>& list, std::uint64_t used, std::uint64_t more) {
  if (used + more > list.size()) vyre::detail::enlarge(backend, list, used, used + used / 2 + more);
  return list.view().subspan(used, more);
}

/// Sorted by key. Synchronises once for each wave.
template <class Policy, class Backend>
candidate_list find_supported(const Backend& backend, bulk<Backend>& primitives,
                              const index_view& index, const head_facts& facts,
                              const mining_options& options) {
  const body_code code{2 * index.relations};
  const std::vector<std::uint32_t> offsets = to_host(backend, facts.offsets);
  const std::uint32_t first_head = options.head.value_or(0);
  const std::uint32_t end_head = options.head ? first_head + 1 : index.relations;
  candidate_list listed;
  std::uint64_t size = 0;
  {
    const auto wave = static_cast<std::uint32_t>(vyre::detail::min<std::uint64_t>(
        wave_bytes<Policy>(backend) / sizeof(std::uint32_t) / code.count() + 1,
        end_head - first_head));
    buffer<std::uint32_t> all_counts{backend, std::uint64_t{wave} * code.count()};
    buffer<std::uint64_t> found{backend, 1};
    coverage<Policy> scratch{
        backend, index, {code.atoms, /*has_fans=*/false}, offsets[end_head] - offsets[first_head]};
    for (std::uint32_t head = first_head; head < end_head; head += wave) {
      const std::uint32_t end = vyre::detail::min(head + wave, end_head);
      if (offsets[end] == offsets[head]) continue;
      const span<std::uint32_t> counts =
          all_counts.view().first(std::uint64_t{end - head} * code.count());
      backend.fill_bytes(counts, 0);
      scratch.count(backend,
                    fact_examples{index, facts.edges.data() + offsets[head], head, code.count(),
                                  counts.data()},
                    offsets[end] - offsets[head]);

      select_supported select{counts,
                              code,
                              head,
                              facts.offsets.data(),
                              options.min_support,
                              options.min_head_coverage,
                              found.data()};
      backend.fill_bytes(found.view(), 0);
      for_each_index(backend, counts.size(), select);
      const std::uint64_t more = vyre::detail::read_element(backend, found.data());
      if (more == 0) continue;
      select.keys = extend(backend, listed.keys, size, more).data();
      select.supports = extend(backend, listed.supports, size, more).data();
      backend.fill_bytes(found.view(), 0);
      for_each_index(backend, counts.size(), select);
      size += more;
    }
  }
  candidate_list sorted{{backend, size}, {backend, size}};
  primitives.sort_by_key(
      listed.keys.view().first(size), listed.supports.view().first(size), sorted.keys.view(),
      sorted.supports.view(),
      static_cast<unsigned>(std::bit_width(std::uint64_t{index.relations} * code.count())));
  return sorted;
}

}  // namespace vyre::induce::detail
