// Every public call of Datalog, on the edges of a resident graph and the nodes of a fact graph.
#include <cstdint>
#include <vector>

#include <vyre/datalog.hpp>
#include <vyre/graph.hpp>

#include "hip/like_gfx90a.hpp"
#include "support/bulk.hpp"

namespace vyre::test {
namespace {

TYPED_TEST(EveryCall, OfDatalog) {
  struct in_small_blocks : datalog::default_policy<TypeParam> {
    enum : unsigned { block_threads = 128 };
  };
  const auto& device = this->device();
  const auto sources = this->words({3, 0, 1});
  const auto targets = this->words({0, 1, 2});
  const graph::resident_graph<> resident{device, graph::edge_list<>{4, sources, targets}};
  const auto rows = resident.view().forward;
  const auto nodes = to_device(
      device, std::vector<graph::fact_node<>>{{.id = 70}, {.id = 71}, {.id = 72}, {.id = 73}});

  const datalog::program rules = datalog::compile(R"(
    .decl edge, node, path(a: number, b: number)  .input edge, node
    .decl from_first(id: number)                  .output from_first
    path(x, y) :- edge(x, y).
    path(x, z) :- path(x, y), path(y, z).
    from_first(id) :- path(0, x), node(x, id).)");
  datalog::facts given;
  given.add("edge", {datalog::column::of_offsets(rows.offsets, rows.targets.size()), rows.targets});
  given.add("node", {datalog::column::indices(nodes.size()),
                     datalog::column::of_member(nodes, &graph::fact_node<>::id)});
  const datalog::model derived = datalog::evaluate<in_small_blocks>(device, rules, given);
  EXPECT_EQ(to_host(device, derived["from_first"].column(0)), (std::vector{71, 72}));
}

}  // namespace
}  // namespace vyre::test
