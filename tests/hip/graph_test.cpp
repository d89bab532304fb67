// Every public call of the graphs, on the path 0 -> 1 -> 2.
#include <cstdint>
#include <vector>

#include <vyre/graph.hpp>

#include "hip/like_gfx90a.hpp"
#include "support/bulk.hpp"

namespace vyre::test {
namespace {

TYPED_TEST(EveryCall, OfAGraph) {
  using list = std::vector<std::uint32_t>;
  const auto& device = this->device();
  const auto sources = this->words({0, 1});
  const auto targets = this->words({1, 2});
  const auto kinds = this->words({1, 2});
  const graph::resident_graph<> one_way{device, {3, sources, targets, kinds}, {.reverse = false}};
  const auto path = graph::resident_graph<>::with_reverse(device, one_way.view());
  const graph::graph_view<> view = graph::checked_view(device, path.view());

  graph::stepper stepper{device, view};
  const auto frontier = this->words({0b001});
  EXPECT_EQ(to_host(device, stepper.step(frontier)), list{0b010});
  list on_host{0b010};
  stepper.step_from_host(on_host, on_host);
  EXPECT_EQ(on_host, list{0b100});

  graph::searcher searcher{device, view};
  auto found = searcher.search(0);
  EXPECT_EQ(to_host(device, found.depths), (list{0, 1, 2}));
  searcher.search_async(1, {found.depths.view()});
  EXPECT_EQ(to_host(device, found.depths), (list{graph::unreached, 0, 1}));
  EXPECT_EQ(to_host(device, searcher.search_with_parents(0).parents), (list{graph::no_node, 0, 1}));
  EXPECT_EQ(searcher.find_path(0, 2).value().size(), 2U);
  const graph::path_query query{"a/b", {{"a", 1}, {"b", 2}}};
  EXPECT_EQ(searcher.search(0, query).summary.reached, 1U);
  EXPECT_EQ(searcher.find_path(0, 2, query).value().size(), 2U);

  graph::batch_searcher batches{device, view};
  auto reached = batches.search({sources}).reached;
  EXPECT_EQ(to_host(device, reached), (list{0b111, 0b110}));
  batches.search_async({targets}, {reached.view()});
  EXPECT_EQ(to_host(device, reached), (list{0b110, 0b100}));
  EXPECT_EQ(to_host(device, batches.search_with_depths({sources}).depths)[2], 2U);
}

TYPED_TEST(EveryCall, OfAFactGraph) {
  const auto& device = this->device();
  const std::vector<graph::fact_node<>> nodes{{.id = 900, .kind = graph::node_kind::token},
                                              {.id = 17, .kind = graph::node_kind::fact}};
  const std::vector<graph::fact_edge<>> edges{{900, 17, graph::edge_kind::semantic_fact}};
  const auto facts = graph::fact_graph<>::from_host(device, {nodes, edges, {}});
  EXPECT_EQ((graph::fact_directory{device, facts.view()}.index_of(900)), 1U);

  const auto device_nodes = to_device(device, nodes);
  const auto bare = graph::fact_graph<>::from_device(device, {device_nodes, {}, {}});
  EXPECT_EQ(bare.view().graph.nodes(), 2U);
}

}  // namespace
}  // namespace vyre::test
