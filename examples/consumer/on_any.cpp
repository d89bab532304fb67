// Searches a graph on a GPU if there is one, and otherwise on the CPU. A host compiler builds it.
#include <cstdint>
#include <vector>

#include <vyre/runtime.hpp>

int main() {
  const vyre::any_backend backend = vyre::open_backend();
  const auto sources = vyre::to_device(backend, std::vector<std::uint32_t>{0, 1});
  const auto targets = vyre::to_device(backend, std::vector<std::uint32_t>{1, 2});
  const auto chain = vyre::graph::build(backend, {3, sources, targets});
  const auto found = vyre::graph::any_searcher{backend, chain.view()}.search(0);
  return vyre::to_host(backend, found.depths) == std::vector<std::uint32_t>{0, 1, 2} ? 0 : 1;
}
