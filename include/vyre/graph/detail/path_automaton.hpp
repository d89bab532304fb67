// What a path expression compiles to: a position automaton whose letters are steps along edges.
#pragma once

#include <cstdint>
#include <vector>

namespace vyre::graph::detail {

/// A walk in a position is about to take an edge that meets `kinds`, and is then in each of the
/// position's followers.
struct path_position {
  std::uint64_t kinds = 0;
  std::uint32_t first_follower = 0;
  std::uint16_t followers = 0;
  bool inverse = false;  ///< The edge is taken from its target to its source.
};

/// Position 0 is where a walk has matched: it has no kinds and no followers.
struct path_automaton {
  std::vector<path_position> positions;
  std::vector<std::uint32_t> followers;
  std::vector<std::uint32_t> initial;  ///< Includes 0 if the empty path matches.
};

}  // namespace vyre::graph::detail
