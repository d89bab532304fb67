// The parts' calls over an erased backend. The command's tests hold their results against oracles;
// these cover what the command does not call.
#include <cstdint>
#include <vector>

#include <vyre/runtime.hpp>

#include "support/backends.hpp"
#include "support/effort.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(ErasedParts);

using id_list = std::vector<std::uint32_t>;

TYPED_TEST(ErasedParts, SearchWithParentsOrRefuseTheBackend) {
  const any_backend backend = this->backend();
  const auto sources = to_device(backend, id_list{0, 1});
  const auto targets = to_device(backend, id_list{1, 2});
  const auto build = [&] { return graph::build(backend, {3, sources, targets}); };
  if (is_simulated<TypeParam>) {
    EXPECT_TRUE(throws(errc::unsupported, "no kernels", build));
    return;
  }
  const auto chain = build();
  const auto found = graph::any_searcher{backend, chain.view()}.search_with_parents(0);
  EXPECT_EQ(to_host(backend, found.parents), (id_list{graph::no_node, 0, 1}));
}

TEST(ErasedEgraph, TakesCostsByRowOrByLoadedNode) {
  const any_backend backend = open_backend();
  // Two leaves of one class, which loading sorts by their operators.
  const egraph::loaded_image loaded =
      io::load_egraph(backend, {1, {0, 0}, {1, 0}, {0, 0, 0}, {}, {}});
  const auto roots = to_device(backend, id_list{0});
  const auto costs = to_device(backend, std::vector<double>{2, 5});
  EXPECT_EQ(to_host(backend, egraph::extract(backend, loaded.graph.view(), roots, costs).rows),
            id_list{0});
  EXPECT_EQ(to_host(backend, egraph::extract(backend, loaded, roots, costs).rows), id_list{1});
  EXPECT_TRUE(throws(errc::invalid_argument, "costs", [&] {
    return egraph::extract(backend, loaded, roots, costs.view().first(1));
  }));
}

TEST(ErasedInduction, ScoresWideValues) {
  const any_backend backend = open_backend();
  const auto values =
      to_device(backend, std::vector<std::uint64_t>{1ULL << 40U, 2ULL << 40U, 3ULL << 40U});
  const std::vector<induce::pairs<>> steps{{values.view().first(2), values.view().subspan(1)}};
  const induce::pairs<> ends{values.view().first(1), values.view().subspan(2)};
  const auto counts = induce::score(backend, induce::index_facts(backend, steps), ends);
  EXPECT_EQ(to_host(backend, counts.positives), (id_list{1, 0, 0, 0}));
}

}  // namespace
}  // namespace vyre::test
