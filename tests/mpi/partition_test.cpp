// Searches of a partitioned graph against plain loops on the host, and against one rank's searcher.
#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "support/bulk.hpp"

#include <vyre/mpi/partitioned_graph.hpp>

#include "graph/traversal_oracle.hpp"
#include "support/differential.hpp"
#include "support/errors.hpp"
#include "support/limited_resource.hpp"
#include "world.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(MpiGraph);

using wide = graph::layout<std::uint64_t>;

/// Every rank brings the edges of its turn, whoever owns their ends.
template <class Backend>
mpi::partitioned_graph<Backend, wide> partition(const group& on, const Backend& backend,
                                                const host_graph& host,
                                                mpi::partition_options options = {}) {
  numbers sources;
  numbers targets;
  std::vector<std::uint64_t> kinds;
  for (std::size_t edge = on.rank; edge < host.edges.size(); edge += on.size) {
    sources.push_back(host.edges[edge].from);
    targets.push_back(host.edges[edge].to);
    kinds.push_back(host.edges[edge].kinds);
  }
  return {
      on.communicator, backend, {on.rank == 0 ? host.nodes : 0, sources, targets, kinds}, options};
}

template <class Backend>
void expect_depths(const Backend& backend, mpi::node_block own, const graph::search_result& found,
                   const numbers& depths) {
  EXPECT_EQ(to_host(backend, found.depths),
            numbers(depths.begin() + own.first, depths.begin() + own.first + own.size));
  EXPECT_EQ(found.summary, summary_of(depths));
}

TYPED_TEST(MpiGraph, SearchesAndPathsEqualOneRanks) {
  const std::vector<std::string> paths{"(a|b)*", "a/b*/^c", "(^a|b/c)+", "a?/b?/c?",
                                       "^(a/b)*/(a|c)+"};
  const cpu_backend reference{{.threads = 1}};
  on_each_group([&](const group& on) {
    for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(2, 20); ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      std::mt19937_64 random{(1000 * on.size) + seed};
      const auto nodes = static_cast<node_id>(1 + random() % (seed % 4 == 3 ? 5 : 150));
      const host_graph host = random_graph(random, nodes, random() % (4 * nodes), 40);
      const auto node = [&] { return static_cast<node_id>(random() % nodes); };
      const numbers sources{node(), node()};
      const numbers own_sources =
          on.rank + 1 == on.size ? sources : numbers(on.rank % 2, sources[0]);
      const node_id target = node();
      auto divided = partition(on, this->backend(), host);
      const uploaded_graph<wide> whole{reference, host};
      graph::searcher alone{reference, whole.view()};

      const graph::search_options options{
          .kinds = (1 + random() % 7) << 40U,
          .direction = static_cast<graph::direction>(random() % 2),
          .max_depth = seed % 3 == 2 ? static_cast<std::uint32_t>(random() % 4) : graph::unreached,
          .mode = static_cast<graph::mode>(seed % 5)};
      expect_depths(
          this->backend(), divided.own_nodes(), divided.search(own_sources, options),
          host.facing(options.direction).depths(sources, options.kinds, options.max_depth));
      EXPECT_EQ(divided.find_path(own_sources, target, options),
                alone.find_path(sources, target, options));

      const graph::path_query query{paths[random() % paths.size()],
                                    {{"a", std::uint64_t{1} << 40U},
                                     {"b", std::uint64_t{2} << 40U},
                                     {"c", std::uint64_t{4} << 40U}}};
      const graph::path_options limit{options.max_depth};
      expect_depths(this->backend(), divided.own_nodes(), divided.search(own_sources, query, limit),
                    to_host(reference, alone.search(sources, query, limit).depths));
      EXPECT_EQ(divided.find_path(own_sources, target, query, limit),
                alone.find_path(sources, target, query, limit));
    }
  });
}

TYPED_TEST(MpiGraph, ARankNamesEachForeignNodeOnce) {
  on_each_group([&](const group& on) {
    std::mt19937_64 random{7};
    const host_graph host = random_graph(random, 240, 1500);
    const numbers depths = host.depths({0}, graph::all_kinds, graph::unreached);
    const node_id block = host.nodes / on.size;
    std::set<std::pair<node_id, node_id>> told;
    for (const auto& [from, to, kinds] : host.edges) {
      if (kinds != 0 && depths[from] != graph::unreached && from / block != to / block)
        told.insert({from / block, to});
    }
    auto divided = partition(on, this->backend(), host);
    EXPECT_EQ(divided.own_nodes().first, block * on.rank);
    const numbers sources(on.rank == 0 ? 1 : 0, 0);
    EXPECT_EQ(bytes_exchanged(on, [&] { static_cast<void>(divided.search(sources)); }),
              4 * told.size());
  });
}

TYPED_TEST(MpiGraph, NoNodesAndNoKinds) {
  on_each_group([&](const group& on) {
    EXPECT_EQ(partition(on, this->backend(), {}).search({}).summary, graph::search_summary{});
    const numbers from{static_cast<node_id>(on.rank)};
    const numbers to{from[0] + 1};
    mpi::partitioned_graph<TypeParam, wide> chain{
        on.communicator, this->backend(), {to[0] + 1, from, to}};
    const numbers source{0};
    EXPECT_EQ(chain.search(source, {.kinds = 1}).summary.max_depth,
              static_cast<std::uint32_t>(on.size));
    EXPECT_EQ(chain.search(source, {.kinds = 2}).summary.reached, 1U);
  });
}

TYPED_TEST(MpiGraph, OneRanksMistakeIsEveryRanksError) {
  on_each_group([&](const group& on) {
    const bool last = on.rank + 1 == on.size;
    EXPECT_TRUE(throws(errc::invalid_argument, "there is no node 9", [&] {
      return partition(on, this->backend(), {4, {{0, 1, 1}, {2, 9, 1}}});
    }));
    auto divided = partition(on, this->backend(), {4, {{0, 1, 1}, {1, 3, 1}}}, {.reverse = false});
    const numbers good{0};
    const numbers bad{0, last ? 4U : 1U};
    EXPECT_TRUE(throws(errc::invalid_argument, "sources[1]", [&] { return divided.search(bad); }));
    EXPECT_TRUE(throws(errc::invalid_argument, "no node 4",
                       [&] { return divided.find_path(good, last ? 4 : 3); }));
    EXPECT_TRUE(throws(errc::invalid_argument, "option reverse", [&] {
      return divided.search(good, {.direction = graph::direction::backward});
    }));
    if (on.size > 1) {
      EXPECT_TRUE(throws(errc::invalid_argument, "different questions",
                         [&] { return divided.search(good, {.max_depth = last ? 1U : 2U}); }));
    }
    EXPECT_EQ(divided.find_path(good, 3), (std::vector<graph::hop>{{0, 1, 1}, {1, 3, 1}}));
  });
}

TYPED_TEST(MpiGraph, EachAllocationMayFailOnOneRank) {
  if (is_simulated<TypeParam>) GTEST_SKIP() << "one lane has the same allocations";
  on_each_group([&](const group& on) {
    if (on.size != 2) return;
    const auto resource = std::make_shared<limited_resource>(this->backend().resource());
    const TypeParam backend{typename TypeParam::options{.resource = resource}};
    const numbers source{0};
    for (std::uint64_t failing = 0;; ++failing) {
      if (on.rank == 1) resource->fail_after(failing);
      try {
        auto divided = partition(on, backend, {4, {{0, 3, 1}, {3, 1, 1}, {1, 2, 1}}});
        EXPECT_EQ(divided.find_path(source, 2).value().size(), 3U);
        EXPECT_GT(failing, 20U);
        return;
      } catch (const error& failure) {
        EXPECT_EQ(failure.code(), errc::out_of_memory);
        EXPECT_EQ(std::string{failure.what()}.find("rank 1: "), 0U);
      }
      EXPECT_EQ(resource->outstanding_bytes(), 0U);
    }
  });
}

}  // namespace
}  // namespace vyre::test
