// Extraction, against sweeps on the host that repeat until nothing changes.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include <vyre/egraph/extract.hpp>

#include "egraph/host_egraph.hpp"
#include "support/differential.hpp"
#include "support/errors.hpp"

namespace vyre::test {

struct cost_by_operator {
  VYRE_HOST_DEVICE double operator()(const egraph::image_view& graph, egraph::row_id row) const {
    return graph.operators[row];
  }
};

namespace {

VYRE_BACKEND_SUITE(EgraphExtract);

using prices = std::vector<double>;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Changes band as soon as any work is repeated.
template <class Backend>
struct impatient_policy : colliding_policy<Backend> {
  static constexpr unsigned repeat_factor = 0;
};

struct naive_extraction {
  naive_extraction(const host_egraph& host, const prices& own)
      : least(host.classes), best(host.classes, {egraph::none, egraph::none}) {
    const auto price = [&](std::uint32_t row) -> std::optional<double> {
      double sum = own[row];
      for (const class_id child : host.nodes[row].children) {
        if (!least[child]) return std::nullopt;
        sum += least[child].value_or(0);
      }
      return std::isnan(sum) ? infinity : sum;
    };
    std::uint32_t sweeps = 0;
    const auto sweep = [&](auto improve) {
      for (bool changed = true; std::exchange(changed, false); ++sweeps) {
        for (std::uint32_t row = 0; row < own.size(); ++row)
          changed |= price(row) && improve(row, host.nodes[row].owner);
      }
    };
    sweep([&](std::uint32_t row, class_id owner) {
      if (least[owner] && least[owner] <= price(row)) return false;
      // By now every term that repeats no class on a path has been tried.
      least[owner] = sweeps > host.classes ? -infinity : price(row);
      return true;
    });
    sweep([&](std::uint32_t row, class_id owner) {
      std::uint32_t below = 0;
      for (const class_id child : host.nodes[row].children)
        below = std::max(below, best[child].first);
      const std::pair offer{below + 1, row};
      if (below == egraph::none || price(row) != least[owner] || offer >= best[owner]) return false;
      best[owner] = offer;
      return true;
    });
  }

  [[nodiscard]] numbers dag(const host_egraph& host, numbers found) const {
    numbers seen;
    while (!found.empty()) {
      const class_id id = found.back();
      found.pop_back();
      if (std::find(seen.begin(), seen.end(), id) != seen.end()) continue;
      seen.push_back(id);
      for (const class_id child : host.nodes[best[id].second].children) found.push_back(child);
    }
    std::sort(seen.begin(), seen.end(), [&](class_id one, class_id other) {
      return std::pair{best[one].first, one} < std::pair{best[other].first, other};
    });
    return seen;
  }

  std::vector<std::optional<double>> least;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> best;  ///< Height and row.
};

// Zeros make ties and free cycles, 1e17 swallows the small costs, and 1e308 overflows.
const prices rounding_menu{0, -0.0, 1, 0.1, 0.7, 3, 1e17, 1e308};
// These add up exactly. The further a seed reads, the rarer are negative cycles.
const prices signed_menu{-1, 2, infinity, 1, 0, 3, 5, 2.5, 4, 7, 3, 6, 9, 8, 5, 4};

template <class Policy, class Backend>
void expect_naive_extraction(const Backend& backend, std::uint64_t seed, const prices& menu,
                             std::uint32_t most_classes) {
  std::mt19937_64 random{seed};
  const auto classes = static_cast<std::uint32_t>(1 + random() % most_classes);
  host_egraph made =
      random_egraph(random, classes, static_cast<std::uint32_t>(random() % (6 * classes)), 5);
  for (host_node& node : made.nodes) {
    if (seed % 2 == 1 && node.children.size() == 2) node.children.resize(6, node.children[0] / 2);
  }
  const egraph::image graph = made.load(backend).graph;
  const host_egraph host = host_egraph::of(backend, graph.view());
  prices own(host.nodes.size());
  for (double& cost : own) cost = menu[random() % (2 + seed % (menu.size() - 1))];
  const naive_extraction expected{host, own};

  numbers roots;
  double tree_cost = 0;
  for (int tries = 0; tries < 6; ++tries) {
    const auto root = static_cast<class_id>(random() % classes);
    if (std::abs(expected.least[root].value_or(infinity)) > 1e300) continue;
    roots.push_back(root);
    tree_cost += expected.least[root].value_or(0);
  }
  const egraph::extraction found = egraph::extract<Policy>(
      backend, graph.view(), to_device(backend, roots), to_device(backend, own));
  const prices costs = to_host(backend, found.costs);
  const numbers rows = to_host(backend, found.rows);
  for (class_id id = 0; id < classes; ++id) {
    ASSERT_EQ(costs[id], expected.least[id].value_or(infinity)) << "class " << id;
    ASSERT_EQ(rows[id], expected.best[id].second) << "class " << id;
  }
  const numbers dag = expected.dag(host, roots);
  ASSERT_EQ(to_host(backend, found.dag), dag);
  double dag_cost = 0;
  for (const class_id id : dag) dag_cost += own[rows[id]];
  ASSERT_EQ(found.tree_cost, tree_cost);
  ASSERT_EQ(found.dag_cost, dag_cost);
}

template <class Backend>
egraph::extraction extract_by_operator(const Backend& backend, const host_egraph& host,
                                       const numbers& roots) {
  return egraph::extract(backend, host.load(backend).graph.view(), to_device(backend, roots),
                         cost_by_operator{});
}

TYPED_TEST(EgraphExtract, EqualsTheNaiveExtractionBitForBit) {
  for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(28, 400); ++seed) {
    SCOPED_TRACE(::testing::Message{} << "seed " << seed);
    ASSERT_NO_FATAL_FAILURE(expect_naive_extraction<impatient_policy<TypeParam>>(
        this->backend(), seed, rounding_menu, 100));
    if (is_simulated<TypeParam> && seed != 5) continue;
    ASSERT_NO_FATAL_FAILURE(
        expect_naive_extraction<void>(this->backend(), seed, rounding_menu, 100));
  }
}

TYPED_TEST(EgraphExtract, EqualsTheNaiveExtractionWithNegativeCosts) {
  for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(30, 600); ++seed) {
    SCOPED_TRACE(::testing::Message{} << "seed " << seed);
    ASSERT_NO_FATAL_FAILURE(expect_naive_extraction<impatient_policy<TypeParam>>(
        this->backend(), seed, signed_menu, 60));
    if (is_simulated<TypeParam> && seed != 5) continue;
    ASSERT_NO_FATAL_FAILURE(expect_naive_extraction<void>(this->backend(), seed, signed_menu, 60));
  }
}

// Rounded to the nearest, a turn of such a cycle would make some of these leaves cheaper.
TYPED_TEST(EgraphExtract, ACycleThatCostsNothingIsNotUnboundedByRounding) {
  const TypeParam& backend = this->backend();
  host_egraph host;
  numbers roots;
  prices leaves;
  for (int index = 1; index < 40; ++index) {
    const class_id leaf = host.add(0);
    host.nodes.push_back({leaf, 1, {leaf + 1}});
    host.add(2, {leaf});
    roots.push_back(leaf);
    leaves.push_back(index * 0.07);
  }
  const egraph::image graph = host.load(backend).graph;
  prices own;
  for (const host_node& node : host_egraph::of(backend, graph.view()).nodes) {
    own.push_back(prices{leaves[node.owner / 2], -3.3, 3.3}[node.op]);
  }
  const egraph::extraction found =
      egraph::extract(backend, graph.view(), to_device(backend, roots), to_device(backend, own));
  const prices costs = to_host(backend, found.costs);
  for (const class_id root : roots) EXPECT_EQ(costs[root], leaves[root / 2]);
}

// Waiting for as many steps as there are classes, with all of them falling, would take minutes.
TYPED_TEST(EgraphExtract, FindsANegativeCycleBelowADeepTermEarly) {
  const TypeParam& backend = this->backend();
  const std::uint32_t depth = is_simulated<TypeParam> ? 20 : 100000;
  host_egraph host;
  host.add(0);
  while (host.classes < depth) host.add(1, {host.classes - 1});
  const auto extract_top = [&] {
    return egraph::extract(backend, host.load(backend).graph.view(),
                           to_device(backend, numbers{depth - 1}),
                           to_device(backend, prices(host.nodes.size(), -1)));
  };
  EXPECT_EQ(extract_top().tree_cost, -1.0 * depth);
  host.nodes.push_back({0, 1, {2}});
  EXPECT_TRUE(throws(errc::invalid_argument, "roots[0]: the cost is unbounded", extract_top));
}

// Each class can skip its neighbour, at a price. That estimate runs ahead at twice the speed of the
// true cost, so work in no order would be quadratic.
TYPED_TEST(EgraphExtract, ADeepTermWithShortcutsSynchronisesThreeTimes) {
  const TypeParam& backend = this->backend();
  const std::uint32_t depth = is_simulated<TypeParam> ? 12 : 100000;
  host_egraph host;
  host.add(1, {host.add(1)});
  while (host.classes < depth) {
    const class_id id = host.add(1, {host.classes - 1});
    host.nodes.push_back({id, 3, {id - 2}});
  }
  const egraph::image graph = host.load(backend).graph;
  const buffer<class_id> roots = to_device(backend, numbers{depth - 1, 0, depth - 1});
  const telemetry before = backend.telemetry();
  const egraph::extraction found =
      egraph::extract(backend, graph.view(), roots, cost_by_operator{});
  EXPECT_EQ((backend.telemetry() - before).synchronisations, 3U);
  EXPECT_EQ(found.tree_cost, 2 * depth + 1);
  EXPECT_EQ(found.dag_cost, depth);
  EXPECT_EQ(found.dag.size(), depth);
}

// The classes of a chain get cheaper one a round, and one row uses them all. Adding it up each time
// would take a minute.
TYPED_TEST(EgraphExtract, AWideRowWaitsForItsDearestChild) {
  const std::uint32_t depth = is_simulated<TypeParam> ? 12 : 100000;
  host_egraph host;
  numbers chain{host.add(0)};
  for (class_id id = 1; id < depth; ++id) {
    chain.push_back(host.add(1, {id - 1}));
    host.nodes.push_back({id, 2 * id, {}});
  }
  const class_id top = host.add(0, chain);
  EXPECT_EQ(extract_by_operator(this->backend(), host, {top}).tree_cost, (depth - 1.0) * depth / 2);
}

TYPED_TEST(EgraphExtract, AClassMayHaveManyRowsAndManyUses) {
  const std::uint32_t width = is_simulated<TypeParam> ? 300 : 100000;
  host_egraph host{1, {}};
  numbers users;
  for (std::uint32_t index = 0; index < width; ++index) {
    host.nodes.push_back({0, 2 + index, {}});
    users.push_back(host.add(1, {0}));
  }
  const class_id top = host.add(0, users);
  const egraph::extraction found = extract_by_operator(this->backend(), host, {top});
  EXPECT_EQ(found.tree_cost, 3 * width);
  EXPECT_EQ(found.dag_cost, width + 2);
}

TYPED_TEST(EgraphExtract, NamesTheRowOrTheRootOfBadInput) {
  const TypeParam& backend = this->backend();
  const host_egraph host{4, {{0, 0, {}}, {1, 0, {0, 0}}, {2, 0, {2}}}};
  const egraph::image graph = host.load(backend).graph;
  const auto refuses = [&](errc code, const char* words, const numbers& roots, const prices& own) {
    return throws(code, words, [&] {
      return egraph::extract(backend, graph.view(), to_device(backend, roots),
                             to_device(backend, own));
    });
  };
  const errc invalid = errc::invalid_argument;
  EXPECT_TRUE(refuses(invalid, "cost, row 1", {0}, {0, -infinity, -infinity}));
  EXPECT_TRUE(refuses(invalid, "cost, row 2", {0}, {0, 0, std::nan("")}));
  EXPECT_TRUE(refuses(invalid, "costs: it has 1", {0}, {0}));
  EXPECT_TRUE(refuses(invalid, "roots[1]: there is no such class", {0, 4}, {0, 0, 0}));
  EXPECT_TRUE(refuses(invalid, "roots[1]: the class has no finite term", {1, 2}, {0, 0, 0}));
  EXPECT_TRUE(refuses(invalid, "roots[0]: the class has no finite term", {3}, {0, 0, 0}));
  EXPECT_TRUE(refuses(errc::overflow, "roots[1]: the class has terms", {0, 1}, {1e308, 0, 0}));
  EXPECT_TRUE(refuses(errc::overflow, "roots[1]: the cheapest term", {0, 1}, {-1e308, 0, 0}));
  EXPECT_TRUE(refuses(errc::overflow, "add up to infinity", {0, 0}, {1e308, 0, 0}));
  EXPECT_EQ(egraph::extract(backend, graph.view(), to_device(backend, numbers{1})).tree_cost, 3);
  EXPECT_TRUE(egraph::extract(backend, {}, {}).costs.empty());
}

}  // namespace
}  // namespace vyre::test
