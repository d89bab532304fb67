// Builds a graph and searches it.
#define NEEDS_BULK
#include "backend.hpp"

#include <vyre/graph.hpp>

auto search(const backend& device, const vyre::graph::edge_list<>& edges) {
  const vyre::graph::resident_graph<> graph{device, edges};
  return vyre::graph::searcher{device, graph.view()}.search(0);
}
