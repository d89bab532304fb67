// What a search knows of each vertex: a bit for one query, or a word for 64. Both keep it twice.
// `marks` grows during a level; `settled` is what the level began with, so depths come out exact.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_set.hpp>

namespace vyre::graph::detail {

/// The queries of one run of a batch.
inline constexpr unsigned queries_in_word = 64;

struct bit_labels {
  using word = std::uint32_t;  ///< The unit that holds a vertex's marks.
  using label = bool;          ///< The queries that something is true of.
  /// A vertex is in one frontier at most, so a level can settle it as soon as it is claimed.
  static constexpr bool visits_once = true;

  word* marks;
  word* settled;
  std::uint32_t* depths;

  template <class Context>
  VYRE_HOST_DEVICE void reset(Context& ctx, warp_set workers, std::uint32_t vertices) const {
    workers.for_each(ctx, words_for(vertices),
                     [&](std::uint64_t index) { marks[index] = settled[index] = 0; });
    workers.for_each(ctx, vertices, [&](std::uint64_t vertex) { depths[vertex] = unreached; });
  }

  /// The query that a source starts. Clears `valid` if its owner is out of range.
  [[nodiscard]] VYRE_HOST_DEVICE label query_of(std::uint64_t /*source index*/,
                                                bool& /*valid*/) const {
    return true;
  }

  [[nodiscard]] VYRE_HOST_DEVICE word* marks_of(std::uint32_t vertex) const {
    return marks + word_of(vertex);
  }
  [[nodiscard]] VYRE_HOST_DEVICE word as_marks(std::uint32_t vertex, label queries) const {
    return queries ? bit_of(vertex) : 0;
  }

  /// The queries that a vertex of the frontier passes on, and those that can take an edge.
  [[nodiscard]] VYRE_HOST_DEVICE label offered_by(std::uint32_t /*vertex*/) const { return true; }
  template <class Context>
  VYRE_HOST_DEVICE label through(Context& /*ctx*/, std::uint64_t /*kinds*/, label queries) const {
    return queries;
  }

  /// Adds queries, at least one of them new, to the marks of a vertex.
  template <class Context>
  VYRE_HOST_DEVICE void give(Context& ctx, std::uint32_t vertex, label /*queries*/) const {
    relaxed::set_bits(ctx, marks_of(vertex), bit_of(vertex));
  }

  /// The same as a warp collective, for neighbouring vertices. A lane may have no queries.
  template <class Context>
  VYRE_HOST_DEVICE void give_from_warp(Context& ctx, std::uint32_t vertex, label queries) const {
    insert_from_warp(ctx, marks, vertex, queries);
  }

  /// After a sparse level has added to the marks of a vertex. True for one caller in the level.
  template <class Context>
  VYRE_HOST_DEVICE bool claim(Context& ctx, std::uint32_t vertex, std::uint32_t depth) const {
    relaxed::set_bits(ctx, settled + word_of(vertex), bit_of(vertex));
    depths[vertex] = depth;
    return true;
  }

  // For pulling: the vertices that may lack a query, the queries that one lacks, and what a
  // neighbour's settled word says that it has.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t incomplete(std::uint32_t index) const {
    return ~marks[index];
  }
  [[nodiscard]] VYRE_HOST_DEVICE label lacking(std::uint32_t /*vertex*/,
                                               std::uint64_t /*live*/) const {
    return true;
  }
  [[nodiscard]] VYRE_HOST_DEVICE word settled_of(std::uint32_t vertex) const {
    return settled[word_of(vertex)];
  }
  [[nodiscard]] VYRE_HOST_DEVICE label as_label(std::uint32_t vertex, word held) const {
    return (held & bit_of(vertex)) != 0;
  }

  /// After a dense level: a word of the set of touched vertices, each of which is then settled.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t take_touched(std::uint32_t index) const {
    const word fresh = marks[index] & ~settled[index];
    if (fresh != 0) settled[index] = marks[index];
    return fresh;
  }

  /// Returns the queries that are new to the vertex.
  template <class Context>
  VYRE_HOST_DEVICE std::uint64_t settle(Context& /*ctx*/, std::uint32_t vertex,
                                        std::uint32_t depth) const {
    depths[vertex] = depth;
    return 1;
  }
};

/// Members mean what they do in `bit_labels`.
struct word_labels {
  using word = std::uint64_t;
  using label = std::uint64_t;
  static constexpr bool visits_once = false;

  word* marks;
  word* settled;
  std::uint32_t* touched;
  const std::uint32_t* owners;  ///< For each source its query, or null if that is its index.
  std::uint64_t first_query;
  std::uint64_t all_queries;
  span<const std::uint64_t>
      kinds_of_query;          ///< For this run's queries. Empty if all follow the same.
  label* queries_of_kind;      ///< Its transpose.
  span<std::uint32_t> depths;  ///< For this run's queries, one after another. May be empty.
  std::uint32_t nodes;

  template <class Context>
  VYRE_HOST_DEVICE void reset(Context& ctx, warp_set workers, std::uint32_t vertices) const {
    workers.for_each(ctx, words_for(vertices), [&](std::uint64_t index) { touched[index] = 0; });
    workers.for_each(ctx, vertices,
                     [&](std::uint64_t vertex) { marks[vertex] = settled[vertex] = 0; });
    workers.for_each(ctx, depths.size(), [&](std::uint64_t index) { depths[index] = unreached; });
    workers.for_each(ctx, 64, [&](std::uint64_t kind) {
      label queries = 0;
      for (std::uint64_t query = 0; query < kinds_of_query.size(); ++query)
        queries |= (kinds_of_query[query] >> kind & 1U) << query;
      queries_of_kind[kind] = queries;
    });
  }

  [[nodiscard]] VYRE_HOST_DEVICE label query_of(std::uint64_t source, bool& valid) const {
    const std::uint64_t query = owners != nullptr ? owners[source] : source;
    if (query >= all_queries) valid = false;
    return query - first_query < queries_in_word ? label{1} << (query - first_query) : 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE word* marks_of(std::uint32_t vertex) const {
    return marks + vertex;
  }
  [[nodiscard]] VYRE_HOST_DEVICE word as_marks(std::uint32_t /*vertex*/, label queries) const {
    return queries;
  }

  // Queries that arrived at earlier levels have been passed on already, and do no harm.
  [[nodiscard]] VYRE_HOST_DEVICE label offered_by(std::uint32_t vertex) const {
    return settled[vertex];
  }

  template <class Context>
  VYRE_HOST_DEVICE label through(Context& /*ctx*/, std::uint64_t kinds, label queries) const {
    if (kinds_of_query.empty()) return queries;
    label allowed = 0;
    for (; kinds != 0; kinds &= kinds - 1) allowed |= queries_of_kind[Context::countr_zero(kinds)];
    return queries & allowed;
  }

  template <class Context>
  VYRE_HOST_DEVICE void give(Context& ctx, std::uint32_t vertex, label queries) const {
    relaxed::set_bits(ctx, marks + vertex, queries);
    relaxed::set_bits(ctx, touched + word_of(vertex), bit_of(vertex));
  }

  template <class Context>
  VYRE_HOST_DEVICE void give_from_warp(Context& ctx, std::uint32_t vertex, label queries) const {
    if (queries != 0) relaxed::set_bits(ctx, marks + vertex, queries);
    insert_from_warp(ctx, touched, vertex, queries != 0);
  }

  template <class Context>
  VYRE_HOST_DEVICE bool claim(Context& ctx, std::uint32_t vertex, std::uint32_t /*depth*/) const {
    return (relaxed::set_bits(ctx, touched + word_of(vertex), bit_of(vertex)) & bit_of(vertex)) ==
           0;
  }

  /// Forgets that a claimed vertex, and any other in its word, was touched.
  template <class Context>
  VYRE_HOST_DEVICE void release(Context& ctx, std::uint32_t vertex) const {
    relaxed::store(ctx, touched + word_of(vertex), 0);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t incomplete(std::uint32_t /*index*/) const {
    return ~0U;
  }
  [[nodiscard]] VYRE_HOST_DEVICE label lacking(std::uint32_t vertex, std::uint64_t live) const {
    return live & ~settled[vertex];
  }
  [[nodiscard]] VYRE_HOST_DEVICE word settled_of(std::uint32_t vertex) const {
    return settled[vertex];
  }
  [[nodiscard]] VYRE_HOST_DEVICE label as_label(std::uint32_t /*vertex*/, word held) const {
    return held;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t take_touched(std::uint32_t index) const {
    const std::uint32_t bits = touched[index];
    if (bits != 0) touched[index] = 0;
    return bits;
  }

  template <class Context>
  VYRE_HOST_DEVICE std::uint64_t settle(Context& /*ctx*/, std::uint32_t vertex,
                                        std::uint32_t depth) const {
    const word held = marks[vertex];
    const label fresh = held & ~settled[vertex];
    settled[vertex] = held;
    for (label left = depths.empty() ? 0 : fresh; left != 0; left &= left - 1) {
      depths[std::uint64_t{Context::countr_zero(left)} * nodes + vertex] = depth;
    }
    return fresh;
  }
};

}  // namespace vyre::graph::detail
