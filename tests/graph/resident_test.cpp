// Building a graph and admitting the caller's rows, against rows made naively on the host.
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include <vyre/graph/checked_view.hpp>
#include <vyre/graph/resident_graph.hpp>

#include "graph/naive_rows.hpp"
#include "support/bulk.hpp"
#include "support/differential.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

using graph::node_id;
using numbers = std::vector<std::uint32_t>;

VYRE_BACKEND_SUITE(ResidentGraph);

/// By turns dense with repeats, mostly isolated nodes, and around one hub.
std::vector<naive_edge> random_edges(std::uint64_t seed, node_id& nodes) {
  std::mt19937_64 random{seed};
  nodes = static_cast<node_id>(1 + random() % (seed % 3 == 0 ? 12 : 5000));
  const auto any_node = [&] { return static_cast<node_id>(random() % nodes); };
  const node_id hub = any_node();
  std::vector<naive_edge> edges(random() % 1500);
  for (naive_edge& edge : edges) {
    edge = {seed % 3 == 2 && random() % 2 == 0 ? hub : any_node(), any_node(), random()};
  }
  return edges;
}

/// Cuts the kinds of `edges` to what the graph holds.
template <class Layout, class Backend>
graph::resident_graph<Layout> build(const Backend& backend, node_id nodes,
                                    std::vector<naive_edge>& edges, bool has_kinds,
                                    graph::build_options options = {}) {
  numbers sources;
  numbers targets;
  std::vector<typename Layout::kinds_type> kinds;
  for (naive_edge& edge : edges) {
    sources.push_back(edge.source);
    targets.push_back(edge.target);
    edge.kinds =
        has_kinds ? kinds.emplace_back(static_cast<typename Layout::kinds_type>(edge.kinds)) : 1;
  }
  return {
      backend,
      {nodes, to_device(backend, sources), to_device(backend, targets), to_device(backend, kinds)},
      options};
}

template <class Layout, class Backend>
std::pair<naive_rows, naive_rows> build_and_compare(const Backend& backend, std::uint64_t seed) {
  node_id nodes = 0;
  std::vector<naive_edge> edges = random_edges(seed, nodes);
  const auto built = build<Layout>(backend, nodes, edges, seed % 4 != 3);
  const graph::graph_view<Layout> view = graph::checked_view(backend, built.view());
  const std::pair rows{download(backend, view.forward), download(backend, view.reverse)};
  EXPECT_EQ(view.nodes(), nodes);
  EXPECT_TRUE(rows.first == rows_of(nodes, edges, false)) << "seed " << seed;
  EXPECT_TRUE(rows.second == rows_of(nodes, edges, true)) << "seed " << seed;

  const auto added = graph::resident_graph<Layout>::with_reverse(backend, {view.forward, {}});
  EXPECT_EQ(added.view().forward.targets.data(), view.forward.targets.data());
  EXPECT_TRUE(download(backend, added.view().reverse) == rows.second) << "seed " << seed;
  return rows;
}

TYPED_TEST(ResidentGraph, HasTheRowsOfTheOracle) {
  EXPECT_TRUE(agrees_with_cpu(this->backend(), 24, [](const auto& backend, std::uint64_t seed) {
    return build_and_compare<graph::layout<>>(backend, seed);
  }));
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    build_and_compare<wide_layout>(this->backend(), seed);
  }
}

TYPED_TEST(ResidentGraph, MayHaveNoEdgesOrNoNodes) {
  const auto& backend = this->backend();
  for (const node_id nodes : {0U, 1U, 200U}) {
    const graph::resident_graph<> built{backend, {.nodes = nodes}};
    const graph::graph_view<> view = graph::checked_view(backend, built.view());
    EXPECT_EQ(download(backend, view.forward), rows_of(nodes, {}, false));
    EXPECT_EQ(download(backend, view.reverse), rows_of(nodes, {}, true));
  }
  const graph::graph_view<> nothing = graph::checked_view(backend, graph::resident_graph{}.view());
  EXPECT_EQ(graph::resident_graph<>::with_reverse(backend, nothing).view().nodes(), 0U);
}

TYPED_TEST(ResidentGraph, LeavesOutOrSharesTheReverse) {
  const auto& backend = this->backend();
  std::vector<naive_edge> edges{{0, 1, 2}, {2, 2, 1}, {1, 0, 2}, {2, 0, 4}, {0, 2, 4}};
  const auto with = [&](graph::build_options options) {
    return build<graph::layout<>>(backend, 3, edges, true, options);
  };
  EXPECT_FALSE(with({.reverse = false}).view().has_reverse());

  auto first_owner = with({.symmetric = true});
  const graph::graph_view<> view = first_owner.view();
  const auto second_owner = std::move(first_owner);
  EXPECT_EQ(second_owner.view().reverse.targets.data(), view.forward.targets.data());
  EXPECT_EQ(download(backend, view.reverse), rows_of(3, edges, true));

  edges.back().kinds = 8;
  EXPECT_TRUE(throws(errc::invalid_argument, "symmetric", [&] { with({.symmetric = true}); }));
}

TYPED_TEST(ResidentGraph, RefusesABadListAndKeepsNothing) {
  const auto& backend = this->backend();
  const auto low = to_device(backend, numbers{0, 1, 2, 1});
  const auto high = to_device(backend, numbers{0, 3, graph::no_node, 1});
  const std::uint64_t before = backend.bytes_in_use();
  const auto refuses = [&](errc code, const char* message, const graph::edge_list<>& edges) {
    return throws(code, message, [&] { return graph::resident_graph{backend, edges}; });
  };
  const errc invalid = errc::invalid_argument;
  EXPECT_TRUE(refuses(invalid, "targets[1]: there is no node 3 in a graph of 3", {3, low, high}));
  EXPECT_TRUE(refuses(invalid, "sources[2]: there is no node 4294967295", {4, high, low}));
  EXPECT_TRUE(refuses(invalid, "sources[0]", {0, low, low}));
  EXPECT_TRUE(
      refuses(invalid, "targets: it has 3 elements. Fix: pass 4", {3, low, low.view().first(3)}));
  EXPECT_TRUE(refuses(invalid, "kinds: it has 1", {3, low, low, low.view().first(1)}));
  EXPECT_TRUE(refuses(errc::unreachable_memory, "targets", {3, low, {nullptr, 4}}));
  EXPECT_TRUE(refuses(errc::limit_exceeded, "nodes", {std::uint64_t{1} << 32U, low, low}));
  const span<const node_id> too_many{nullptr, std::uint64_t{1} << 32U};
  EXPECT_TRUE(refuses(errc::overflow, "32-bit offsets", {3, too_many, too_many}));
  EXPECT_EQ(backend.bytes_in_use(), before);
}

TEST(KindMask, HasABitForEachKindThatFits) {
  using narrow = graph::layout<std::uint8_t>;
  static_assert(graph::mask_of() == 0 && graph::mask_of<narrow>(0, 7) == 129);
  static_assert(graph::mask_of<wide_layout>(63) == std::uint64_t{1} << 63U);
  EXPECT_TRUE(throws(errc::limit_exceeded, "kind 8 has no bit in a mask of 8",
                     [] { return graph::mask_of<narrow>(1, 8); }));
  EXPECT_TRUE(throws(errc::limit_exceeded, "no bit", [] { return graph::mask_of(-1); }));
}

struct raw_rows {
  numbers offsets{};
  numbers targets{};
  numbers kinds{};
};

TYPED_TEST(ResidentGraph, NamesWhatIsWrongWithTheCallersRows) {
  const auto& backend = this->backend();
  const auto check = [&](const raw_rows& forward, const raw_rows& reverse) {
    std::vector<buffer<std::uint32_t>> kept;
    const auto on = [&](const numbers& host) {
      return kept.emplace_back(to_device(backend, host)).view();
    };
    return graph::checked_view(backend,
                               {{on(forward.offsets), on(forward.targets), on(forward.kinds)},
                                {on(reverse.offsets), on(reverse.targets), on(reverse.kinds)}})
        .edges();
  };
  const auto refuses = [&](const char* message, const raw_rows& forward,
                           const raw_rows& reverse = {}) {
    return throws(errc::invalid_argument, message, [&] { return check(forward, reverse); });
  };
  const numbers targets{2, 1, 0};
  const raw_rows good{{0, 2, 2, 3}, targets, {1, 2, 4}};
  EXPECT_EQ(check(good, {}), 3U);
  EXPECT_EQ(check(good, {{0, 1, 2, 3}, {2, 0, 0}, {4, 2, 1}}), 3U);

  EXPECT_TRUE(refuses("forward.offsets: there are edges but no", {{}, targets}));
  EXPECT_TRUE(refuses("forward.offsets[0]: it is 1, not 0", {{1, 2, 2, 3}, targets}));
  EXPECT_TRUE(refuses("forward.offsets[2]: it is 1, less than the 2", {{0, 2, 1, 3}, targets}));
  EXPECT_TRUE(refuses("forward.offsets[1]: it is 900000, but", {{0, 900000, 2, 3}, targets}));
  EXPECT_TRUE(refuses("forward.offsets[3]: it is 2, but there are 3", {{0, 2, 2, 2}, targets}));
  EXPECT_TRUE(refuses("forward.offsets[0]: it is 0, but there are 3", {{0}, targets}));
  EXPECT_TRUE(refuses("forward.targets[1]: there is no node 3", {good.offsets, {2, 3, 9}}));
  EXPECT_TRUE(refuses("forward.kinds: it has 2", {good.offsets, targets, {1, 2}}));

  EXPECT_TRUE(refuses("reverse.offsets: it has 3", good, {{0, 1, 3}, {2, 0, 0}, {4, 2, 1}}));
  EXPECT_TRUE(refuses("reverse.offsets: there are edges", good, {{}, {2, 0, 0}}));
  EXPECT_TRUE(refuses("reverse.targets: it has 2", good, {{0, 1, 2, 2}, {2, 0}, {4, 2}}));
  EXPECT_TRUE(refuses("reverse.targets[2]", good, {{0, 1, 2, 3}, {2, 0, 3}, {4, 2, 1}}));
  EXPECT_TRUE(refuses("only one direction", good, {{0, 1, 2, 3}, {2, 0, 0}}));
  EXPECT_TRUE(refuses("turned round", good, good));
  EXPECT_TRUE(refuses("turned round", good, {{0, 1, 2, 3}, {2, 0, 0}, {4, 1, 2}}));
  EXPECT_TRUE(throws(errc::unreachable_memory, "forward.offsets",
                     [&] { return graph::checked_view(backend, {{{nullptr, 2}, {}, {}}, {}}); }));
}

struct cycle_targets {
  node_id* targets;
  node_id nodes;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t edge) const {
    targets[edge] = static_cast<node_id>(edge % nodes);
  }
};

// It takes 69 GB of a GPU: with so few nodes the sort is one pass, and needs no spare arrays.
TYPED_TEST(ResidentGraph, CountsPastFourBillionEdges) {
  const auto& backend = this->backend();
  if (number_from_environment("VYRE_LONG_TESTS", 0) != 1 || backend.traits().reaches_host_memory) {
    GTEST_SKIP() << "set VYRE_LONG_TESTS=1 on a GPU with 80 GB";
  }
  constexpr node_id nodes = 251;
  constexpr std::uint64_t repeats = 68500;  // Of each pair of nodes.
  std::vector<std::uint64_t> offsets;
  for (node_id node = 0; node <= nodes; ++node) offsets.push_back(repeats * nodes * node);
  ASSERT_GT(offsets[nodes - 1], std::uint64_t{1} << 32U);
  const auto device_offsets = to_device(backend, offsets);
  buffer<node_id> targets{backend, offsets.back()};
  detail::for_each_index(backend, targets.size(), cycle_targets{targets.data(), nodes});

  const graph::graph_view<wide_layout> own{{device_offsets, targets, {}}, {}};
  const auto both =
      graph::resident_graph<wide_layout>::with_reverse(backend, graph::checked_view(backend, own));
  const auto reverse = graph::checked_view(backend, both.view()).reverse;
  EXPECT_EQ(to_host(backend, reverse.offsets), offsets);
  numbers last_row;
  for (node_id node = 0; node < nodes; ++node) last_row.insert(last_row.end(), repeats, node);
  EXPECT_TRUE(to_host(backend, reverse.targets.subspan(offsets[nodes - 1])) == last_row);

  backend.fill_bytes(targets.view().subspan(4'300'000'000, 1), 0xFF);
  EXPECT_TRUE(throws(errc::invalid_argument, "forward.targets[4300000000]",
                     [&] { return graph::checked_view(backend, own); }));
}

}  // namespace
}  // namespace vyre::test
