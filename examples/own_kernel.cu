// A kernel of your own reads vyre's views, on the stream that you gave vyre. For each node it
// counts the edges that end a shortest path there, from a graph and depths that never leave the
// device.
#include <cstdint>
#include <iostream>
#include <vector>

#include <vyre/backends/cuda_bulk.cuh>
#include <vyre/graph.hpp>

namespace graph = vyre::graph;

__global__ void count_last_hops(graph::graph_view<> roads, vyre::span<const std::uint32_t> depths,
                                vyre::span<std::uint32_t> counts) {
  const graph::node_id node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= roads.nodes()) return;
  std::uint32_t count = 0;
  for (auto edge = roads.reverse.offsets[node]; edge < roads.reverse.offsets[node + 1]; ++edge) {
    const std::uint32_t before = depths[roads.reverse.targets[edge]];
    if (before != graph::unreached && before + 1 == depths[node]) ++count;
  }
  counts[node] = count;
}

int main() try {
  const vyre::cuda_backend gpu{cudaStreamPerThread};
  const auto sources = vyre::to_device(gpu, std::vector<graph::node_id>{0, 0, 1, 2, 1, 3, 4});
  const auto targets = vyre::to_device(gpu, std::vector<graph::node_id>{1, 2, 3, 3, 2, 0, 0});
  const graph::resident_graph<> roads{gpu, {.nodes = 5, .sources = sources, .targets = targets}};
  graph::searcher searcher{gpu, roads.view()};

  // Neither call waits: the stream puts the kernel after the search.
  const graph::node_id nodes = roads.view().nodes();
  vyre::buffer<std::uint32_t> depths{gpu, nodes};
  vyre::buffer<std::uint32_t> counts{gpu, nodes};
  searcher.search_async(0, {.depths = depths});
  count_last_hops<<<(nodes + 255) / 256, 256, 0, gpu.stream()>>>(roads.view(), depths, counts);
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
    std::cerr << cudaGetErrorString(status) << '\n';
    return 1;
  }

  graph::node_id node = 0;
  for (const std::uint32_t count : vyre::to_host(gpu, counts)) {
    std::cout << "node " << node++ << ": " << count << '\n';
  }
} catch (const vyre::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
