// The passes that build a fact index. Arrays have room for two edges a fact, so no count has to
// reach the host; what repeated facts leave unused is padded with keys that sort last.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/induce/detail/index_view.hpp>

namespace vyre::induce::detail {

template <class Value>
struct relation_columns {
  const Value* heads;
  const Value* tails;
  std::uint64_t facts_before;
};

/// Edge i starts at `values[i]`. All plain edges come first, so atoms never decrease.
template <class Value>
struct gather_facts {
  span<const relation_columns<Value>> relations;
  std::uint64_t facts;
  std::uint64_t* values;
  std::uint32_t* atoms;

  VYRE_HOST_DEVICE void operator()(std::uint64_t fact) const {
    const std::uint64_t relation =
        partition_point(1, relations.size(),
                        [&](std::uint64_t at) { return relations[at].facts_before <= fact; }) -
        1;
    const relation_columns<Value> columns = relations[relation];
    values[fact] = static_cast<std::uint64_t>(columns.heads[fact - columns.facts_before]);
    values[facts + fact] = static_cast<std::uint64_t>(columns.tails[fact - columns.facts_before]);
    atoms[fact] = static_cast<std::uint32_t>(relation);
    atoms[facts + fact] = static_cast<std::uint32_t>(relations.size() + relation);
  }
};

/// Elects one place for each value.
struct intern_values {
  hash_index table;
  const std::uint64_t* values;
  std::uint32_t* winners;
  std::uint32_t* has_won;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    const auto place = static_cast<std::uint32_t>(index);
    std::uint32_t winner = no_id;
    for (auto at = table.start(values[place]); winner == no_id;) {
      const std::uint32_t other = table.next(ctx, at);
      if (other == no_id ? table.try_insert(ctx, at, place) : values[other] == values[place])
        winner = other == no_id ? place : other;
    }
    winners[place] = winner;
    has_won[place] = winner == place ? 1 : 0;
  }
};

struct write_pair_keys {
  const std::uint32_t* winners;
  const std::uint32_t* entity_at;
  std::uint64_t facts;
  unsigned entity_bits;
  std::uint64_t* keys;

  VYRE_HOST_DEVICE void operator()(std::uint64_t fact) const {
    const std::uint64_t head = entity_at[winners[fact]];
    const std::uint64_t tail = entity_at[winners[facts + fact]];
    keys[fact] = head << entity_bits | tail;
    keys[facts + fact] = tail << entity_bits | head;
  }
};

/// For one index more than there are keys: flags the first of each run of equal keys, and of equal
/// values if there are any.
struct flag_runs {
  span<const std::uint64_t> keys;
  const std::uint32_t* values;
  std::uint32_t* flags;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const bool starts =
        index < keys.size() && (index == 0 || keys[index] != keys[index - 1] ||
                                (values != nullptr && values[index] != values[index - 1]));
    flags[index] = starts ? 1 : 0;
  }
};

/// Drops repeated edges, and makes the keys that sort the others by atom.
struct write_pairs {
  span<const std::uint64_t> keys;
  const std::uint32_t* atoms;
  const std::uint32_t* before;
  unsigned entity_bits;
  unsigned atom_bits;
  std::uint32_t* edge_offsets;
  std::uint32_t* pair_others;
  std::uint32_t* pair_atoms;
  std::uint64_t* atom_keys;
  index_totals* totals;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const std::uint32_t edges = before[keys.size()];
    const std::uint64_t entity = keys[index] >> entity_bits;
    if (index >= edges) {
      atom_keys[index] = keys.size() << atom_bits;
      pair_others[index] = no_id;
    }
    if (index + 1 == keys.size()) totals->edges = edge_offsets[entity + 1] = edges;
    const std::uint32_t edge = before[index];
    if (edge == before[index + 1]) return;
    if (index == 0 || keys[index - 1] >> entity_bits != entity) edge_offsets[entity] = edge;
    pair_others[edge] = static_cast<std::uint32_t>(keys[index] - (entity << entity_bits));
    pair_atoms[edge] = atoms[index];
    atom_keys[edge] = entity << atom_bits | atoms[index];
  }
};

struct write_groups {
  const std::uint64_t* keys;
  const std::uint32_t* before;
  unsigned atom_bits;
  std::uint32_t* groups;
  std::uint32_t* group_offsets;
  std::uint32_t* group_entities;
  std::uint32_t* group_atoms;
  std::uint32_t* group_edges;
  index_totals* totals;

  VYRE_HOST_DEVICE void operator()(std::uint64_t edge) const {
    if (edge >= totals->edges) return;
    const std::uint64_t entity = keys[edge] >> atom_bits;
    const std::uint32_t group = groups[edge] = before[edge + 1] - 1;
    if (edge + 1 == totals->edges) {
      totals->groups = group_offsets[entity + 1] = group + 1;
      group_edges[group + 1] = totals->edges;
    }
    if (before[edge] != group) return;
    if (edge == 0 || keys[edge - 1] >> atom_bits != entity) group_offsets[entity] = group;
    group_entities[group] = static_cast<std::uint32_t>(entity);
    group_atoms[group] = static_cast<std::uint32_t>(keys[edge] - (entity << atom_bits));
    group_edges[group] = static_cast<std::uint32_t>(edge);
  }
};

}  // namespace vyre::induce::detail
