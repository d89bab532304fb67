// Asks a small call graph with two kinds of edge for depths and for a path that fits an expression.
#include <cstdint>
#include <iostream>
#include <vector>

#include <vyre/graph.hpp>

#include "backend.hpp"

int main() try {
  namespace graph = vyre::graph;
  const char* const names[] = {"main", "parse", "worker", "read", "log"};
  constexpr std::uint32_t calls = 1;
  constexpr std::uint32_t spawns = 2;

  const example_backend backend;
  const auto sources = vyre::to_device(backend, std::vector<graph::node_id>{0, 0, 1, 2, 3});
  const auto targets = vyre::to_device(backend, std::vector<graph::node_id>{1, 2, 3, 3, 4});
  const auto kinds = vyre::to_device(backend, std::vector{calls, spawns, calls, calls, calls});
  const graph::resident_graph<> program{
      backend, {.nodes = 5, .sources = sources, .targets = targets, .kinds = kinds}};
  graph::searcher searcher{backend, program.view()};

  const auto depths = vyre::to_host(backend, searcher.search(0, {.kinds = calls}).depths);
  for (graph::node_id node = 1; node < depths.size(); ++node) {
    if (depths[node] != graph::unreached)
      std::cout << "main calls " << names[node] << " at depth " << depths[node] << '\n';
  }

  const graph::path_query on_another_thread{"calls*/spawns/calls*",
                                            {{"calls", calls}, {"spawns", spawns}}};
  if (const auto path = searcher.find_path(0, 4, on_another_thread)) {
    std::cout << "another thread logs: main";
    for (const graph::hop& hop : *path)
      std::cout << (hop.kinds == calls ? " calls " : " spawns ") << names[hop.to];
    std::cout << '\n';
  }
} catch (const vyre::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
