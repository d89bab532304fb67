// The fact index as kernels see it. Each distinct fact is two edges: r(x, y) from x, and its
// inverse from y. An entity's edges are listed twice, by their other end and by their atom.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/hash_index.hpp>
#include <vyre/parallel/partition_point.hpp>

namespace vyre::induce::detail {

using namespace vyre::detail;

struct range {
  std::uint32_t first = 0;
  std::uint32_t size = 0;
};

/// What only the device knows of an index, since building it never waits.
struct index_totals {
  std::uint32_t edges;
  std::uint32_t groups;
};

/// Atom r is relation r, and atom `relations` + r its inverse. A group is the edges of one entity
/// with one atom. Entity numbers depend on timing, and never show in a result.
struct index_view {
  std::uint32_t relations;
  std::uint32_t most_edges;
  const index_totals* totals;

  hash_index table;  ///< Of places in `values`.
  const std::uint64_t* values;
  const std::uint32_t* entity_at;

  const std::uint32_t* edge_offsets;  ///< Of each entity, in both lists.
  const std::uint32_t* pair_others;
  const std::uint32_t* pair_atoms;
  const std::uint32_t* others;
  const std::uint32_t* groups;

  const std::uint32_t* group_offsets;  ///< Of each entity.
  const std::uint32_t* group_entities;
  const std::uint32_t* group_atoms;
  const std::uint32_t* group_edges;  ///< Group g has the edges from [g] to [g + 1].

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t inverse(std::uint32_t atom) const {
    return atom < relations ? atom + relations : atom - relations;
  }

  /// `no_id` if the value is in no fact.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t entity_of(Context& ctx, std::uint64_t value) const {
    for (auto at = table.start(value);;) {
      const std::uint32_t place = table.next(ctx, at);
      if (place == no_id) return no_id;
      if (values[place] == value) return entity_at[place];
    }
  }

  [[nodiscard]] VYRE_HOST_DEVICE range groups_of(std::uint32_t entity) const {
    return between(group_offsets[entity], group_offsets[entity + 1]);
  }

  /// The one among an entity's groups that has `atom`, or `no_id`.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t find_group(range among, std::uint32_t atom) const {
    const std::uint32_t end = among.first + among.size;
    const auto group = partition_point<std::uint32_t>(
        among.first, end, [&](std::uint32_t each) { return group_atoms[each] < atom; });
    return group < end && group_atoms[group] == atom ? group : no_id;
  }

  /// The groups of an entity whose atoms are from `low` to `high`, which is left out.
  [[nodiscard]] VYRE_HOST_DEVICE range groups_of(std::uint32_t entity, std::uint32_t low,
                                                 std::uint32_t high) const {
    if (low >= high) return {group_offsets[entity], 0};
    const index_range found =
        keys_between({group_offsets[entity], group_offsets[entity + 1]}, low, high - 1,
                     [&](std::uint32_t group) { return group_atoms[group]; });
    return between(found.first, found.end);
  }

  [[nodiscard]] VYRE_HOST_DEVICE range edges_of(range of_groups) const {
    return between(group_edges[of_groups.first], group_edges[of_groups.first + of_groups.size]);
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool leads_to(std::uint32_t group, std::uint32_t other) const {
    const std::uint64_t end = group_edges[group + 1];
    const std::uint64_t edge = partition_point(
        group_edges[group], end, [&](std::uint64_t at) { return others[at] < other; });
    return edge < end && others[edge] == other;
  }

  /// In `pair_atoms`: the atoms from `low` to `high` that lead from `entity` to `other`.
  [[nodiscard]] VYRE_HOST_DEVICE range links(std::uint32_t entity, std::uint32_t other,
                                             std::uint32_t low, std::uint32_t high) const {
    const std::uint64_t end = edge_offsets[entity + 1];
    const std::uint64_t first = partition_point(edge_offsets[entity], end, [&](std::uint64_t edge) {
      return pair_others[edge] < other || (pair_others[edge] == other && pair_atoms[edge] < low);
    });
    std::uint64_t last = first;
    while (last < end && pair_others[last] == other && pair_atoms[last] < high) ++last;
    return between(first, last);
  }

 private:
  VYRE_HOST_DEVICE static range between(std::uint64_t first, std::uint64_t end) {
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end - first)};
  }
};

}  // namespace vyre::induce::detail
