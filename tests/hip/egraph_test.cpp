// Every public call of the e-graphs, on the terms a, b, (f a) and a second (f a).
#include <vector>

#include <vyre/egraph.hpp>

#include "hip/like_gfx90a.hpp"
#include "support/bulk.hpp"

namespace vyre::test {
namespace {

TYPED_TEST(EveryCall, OfAnEgraph) {
  const auto& device = this->device();
  const auto classes = this->words({0, 1, 2, 3});
  const auto operators = this->words({0, 1, 2, 2});
  const auto child_offsets = this->words({0, 0, 0, 1, 2});
  const auto children = this->words({0, 0});
  const auto loaded = egraph::load(device, {4, 3, classes, operators, child_offsets, children});
  const egraph::image_view terms =
      egraph::checked_view(device, egraph::checked_view(device, loaded.graph.view()), loaded.graph);

  const egraph::buckets buckets{device, terms};
  EXPECT_EQ(egraph::count_equal_pairs(device, buckets.view()), 1U);
  EXPECT_EQ(to_host(device, egraph::equal_pairs(device, buckets.view())).at(0).other, 3U);

  const auto unions = to_device(device, std::vector<egraph::class_pair>{{0, 1}});
  EXPECT_EQ(egraph::close(device, terms, unions).graph.view().class_count(), 2U);
  EXPECT_EQ(egraph::extend(device, terms, {}, unions).graph.view().class_count(), 2U);

  constexpr egraph::pattern_node x{.is_variable = true};
  const std::vector<egraph::rewrite> rewrites{
      {"drop-f", {{.symbol = 2, .arity = 1}, x}, {x}, {"x"}}};
  name_table names;
  for (const char* name : {"x", "y", "f"}) names.add(name);
  EXPECT_EQ(
      to_host(device, egraph::saturate(device, terms, egraph::ruleset{rewrites}, names).class_map),
      (std::vector<egraph::class_id>{0, 1, 0, 0}));

  const auto roots = this->words({3});
  const auto costs = to_device(device, std::vector<double>{1, 2, 4, 8});
  EXPECT_EQ(egraph::extract(device, terms, roots).tree_cost, 2);
  EXPECT_EQ(egraph::extract(device, terms, roots, costs).tree_cost, 9);
  EXPECT_EQ(egraph::extract_dag(device, terms, roots, costs).dag_cost, 9);
}

}  // namespace
}  // namespace vyre::test
