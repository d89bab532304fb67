// Loads an e-graph and saturates it.
#define NEEDS_BULK
#include "backend.hpp"

#include <vyre/egraph.hpp>

auto saturate(const backend& device, const vyre::egraph::node_list& nodes,
              vyre::span<const vyre::egraph::rewrite> rewrites) {
  const auto loaded = vyre::egraph::load(device, nodes);
  return vyre::egraph::saturate(device, loaded.graph.view(), rewrites);
}
