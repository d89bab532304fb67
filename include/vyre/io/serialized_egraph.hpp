// An e-graph with all that an egraph-serialize file says of it, and how that follows a closure.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/io/name_table.hpp>

namespace vyre::io {

/// The writers need only `graph` and `operators`. Each other member is empty, or complete.
struct serialized_egraph {
  host_egraph graph;
  name_table operators;
  name_table node_ids{};        ///< If empty, a node is written under its number.
  name_table class_ids{};       ///< Likewise.
  std::vector<double> costs{};  ///< For each node. If empty, each costs 1.
  std::vector<bool> subsumed{};
  std::map<egraph::class_id, std::map<std::string, std::string>> class_data{};
  std::vector<detail::text_position> root_positions{};

  /// For each node its cost in an extraction: infinity if it is subsumed, so that no root's term
  /// has it.
  [[nodiscard]] std::vector<double> extraction_costs() const;

  /// Gives each node the cost of its operator.
  void set_costs(std::span<const double> by_operator);

  /// Where `file`, which this was read from, names a root: the place for an error.
  [[nodiscard]] std::string root_place(std::size_t root, std::string_view file) const {
    return root < root_positions.size() ? root_positions[root].in(file) : std::string{file};
  }
};

/// `given` as it is after a closure, which sent its classes and nodes to those of `closed` by the
/// maps. What merges keeps the first id, the least cost, and for each key of its class data the
/// first value. A node is subsumed if any that merged into it was.
[[nodiscard]] serialized_egraph after_closure(serialized_egraph given, host_egraph closed,
                                              std::span<const egraph::class_id> class_map,
                                              std::span<const egraph::row_id> node_map);

/// The same after `extend_egraph` has added `more`. A node that is new costs 1 and gets an unused
/// id.
[[nodiscard]] serialized_egraph after_extension(serialized_egraph given, const host_egraph& more,
                                                host_egraph closed,
                                                std::span<const egraph::class_id> class_map,
                                                std::span<const egraph::row_id> node_map);

}  // namespace vyre::io
