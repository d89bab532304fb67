#include "reach/used_nodes.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace vyre::cli {

void drop_unused_nodes(io::edge_list& file, std::span<std::uint32_t> asked) {
  // Sorting and naming an end costs about as much as searching so many nodes that have no edge.
  constexpr std::size_t nodes_per_end = 16;
  if (file.nodes <= nodes_per_end * (2 * file.sources.size() + asked.size())) return;

  const std::array<std::span<std::uint32_t>, 3> lists{file.sources, file.targets, asked};
  std::vector<std::uint32_t> used;
  for (const auto list : lists) used.insert(used.end(), list.begin(), list.end());
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  for (const auto list : lists) {
    for (std::uint32_t& node : list) {
      node = static_cast<std::uint32_t>(std::ranges::lower_bound(used, node) - used.begin());
    }
  }
  io::name_table names;
  for (const std::uint32_t node : used) names.add(file.name_of(node));
  file.nodes = names.size();
  file.node_names = std::move(names);
}

}  // namespace vyre::cli
