// What the results are held against: a sequential search on the host, and digests that do not
// depend on the order of the nodes, so that the device can sum its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include <vyre/graph.hpp>

namespace vyre::bench::graphs {

using graph::unreached;

/// A digest of depths is the sum of these. One of a set has each member at depth 0.
VYRE_HOST_DEVICE constexpr std::uint64_t digest_term(std::uint64_t node, std::uint32_t depth) {
  return depth == unreached ? 0 : graph::detail::edge_hash(node, depth, 0);
}

struct answer {
  graph::node_id source = 0;
  std::uint64_t depths = 0;  ///< A digest.
  std::uint64_t set = 0;     ///< A digest.
  std::uint64_t reached = 0;
  std::uint32_t levels = 0;
};

struct host_graph {
  std::vector<std::uint32_t> offsets;
  std::vector<graph::node_id> targets;
  std::vector<std::uint32_t> kinds;

  template <class Backend>
  host_graph(const Backend& backend, const graph::adjacency<>& rows)
      : offsets{to_host(backend, rows.offsets)},
        targets{to_host(backend, rows.targets)},
        kinds{to_host(backend, rows.kinds)} {}

  [[nodiscard]] std::size_t nodes() const { return offsets.size() - 1; }

  template <class Visit>
  void for_each_target(graph::node_id node, std::uint64_t mask, Visit visit) const {
    for (std::uint32_t edge = offsets[node]; edge < offsets[node + 1]; ++edge) {
      visit(targets[edge], ((kinds.empty() ? 1 : kinds[edge]) & mask) != 0);
    }
  }

  [[nodiscard]] answer search(graph::node_id source, std::uint64_t mask) const {
    answer found{source};
    std::vector<std::uint64_t> seen(nodes() / 64 + 1);
    std::vector<graph::node_id> queue;
    const auto reach = [&](graph::node_id node, bool allowed) {
      const std::uint64_t fresh = (std::uint64_t{allowed} << node % 64) & ~seen[node / 64];
      if (fresh == 0) return;
      seen[node / 64] |= fresh;
      queue.push_back(node);
    };
    reach(source, true);
    for (std::size_t next = 0; next < queue.size(); ++found.levels) {
      // Reading the rows in order saves more than the sort takes.
      std::sort(queue.begin() + static_cast<std::ptrdiff_t>(next), queue.end());
      for (const std::size_t level_end = queue.size(); next < level_end; ++next) {
        found.depths += digest_term(queue[next], found.levels);
        found.set += digest_term(queue[next], 0);
        for_each_target(queue[next], mask, reach);
      }
    }
    found.reached = queue.size();
    return found;
  }
};

template <class DepthOf>
struct sum_digest {
  DepthOf depth_of;

  VYRE_HOST_DEVICE void operator()(std::uint64_t node, graph::detail::inspection& found) const {
    found.sum += digest_term(node, depth_of(node));
  }
};

/// Throws unless `depth_of(node)`, which runs on the device, has this digest.
template <class Backend, class DepthOf>
void require_digest(const Backend& backend, std::uint64_t nodes, const DepthOf& depth_of,
                    std::uint64_t digest, graph::node_id source) {
  if (graph::detail::inspect(backend, nodes, sum_digest<DepthOf>{depth_of}).sum == digest) {
    return;
  }
  throw std::runtime_error{"the result from node " + std::to_string(source) + " is wrong"};
}

}  // namespace vyre::bench::graphs
