// DAG extraction, against a search of every choice, and on e-graphs whose best DAG is known.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <stdexcept>
#include <utility>
#include <vector>

#include <vyre/egraph/extract_dag.hpp>

#include "egraph/host_egraph.hpp"
#include "support/differential.hpp"
#include "support/errors.hpp"

namespace vyre::test::dags {
namespace {

VYRE_BACKEND_SUITE(EgraphDag);

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr egraph::dag_options brief{.steps = 4000, .chains = 12};

/// Each node has an operator of its own, which is its index in `costs`.
struct puzzle {
  host_egraph graph;
  std::vector<double> costs;
  numbers roots;

  void add_to(class_id owner, double cost, numbers children = {}) {
    graph.nodes.push_back({owner, static_cast<std::uint32_t>(costs.size()), std::move(children)});
    costs.push_back(cost);
  }
  class_id add(double cost, numbers children = {}) {
    add_to(graph.classes, cost, std::move(children));
    return graph.classes++;
  }
};

/// An extraction on the host, with nodes for rows.
struct answer {
  std::vector<double> costs;
  numbers nodes;
  numbers dag;
  double tree_cost;
  double dag_cost;

  friend bool operator==(const answer&, const answer&) = default;
};

/// Calls `extract(graph, roots, costs)`.
template <class Backend, class Extract>
answer answer_by(const Backend& backend, const puzzle& given, Extract extract) {
  const egraph::image graph = given.graph.load(backend).graph;
  const numbers nodes = to_host(backend, graph.view().operators);
  std::vector<double> own;
  for (const std::uint32_t node : nodes) own.push_back(given.costs[node]);
  const egraph::extraction found =
      extract(graph.view(), to_device(backend, given.roots), to_device(backend, own));
  numbers chosen = to_host(backend, found.rows);
  for (std::uint32_t& row : chosen) row = row == egraph::none ? row : nodes[row];
  return {to_host(backend, found.costs), chosen, to_host(backend, found.dag), found.tree_cost,
          found.dag_cost};
}

template <class Backend>
answer trees_of(const Backend& backend, const puzzle& given) {
  return answer_by(backend, given,
                   [&](const auto&... all) { return egraph::extract(backend, all...); });
}

template <class Backend>
answer dag_of(const Backend& backend, const puzzle& given,
              const egraph::dag_options& options = brief) {
  return answer_by(backend, given, [&](const auto&... all) {
    return egraph::extract_dag(backend, all..., options);
  });
}

/// Tries each node for each class that is needed, and looks for cycles only at the end.
class every_choice {
 public:
  explicit every_choice(const puzzle& given) : given_{given}, chosen_(given.graph.classes) {}

  double least(numbers needed) {
    while (!needed.empty() && chosen_[needed.back()] != nullptr) needed.pop_back();
    if (needed.empty()) return is_acyclic() ? 0 : endless;
    double best = endless;
    for (const host_node& node : given_.graph.nodes) {
      if (node.owner != needed.back()) continue;
      numbers more = needed;
      more.insert(more.end(), node.children.begin(), node.children.end());
      chosen_[node.owner] = &node;
      best = std::min(best, given_.costs[node.op] + least(more));
      chosen_[node.owner] = nullptr;
    }
    return best;
  }

 private:
  [[nodiscard]] bool is_acyclic() const {
    std::vector<const host_node*> left = chosen_;
    for (std::size_t sweep = 0; sweep < left.size(); ++sweep) {
      for (const host_node*& node : left) {
        if (node != nullptr && std::ranges::none_of(node->children, [&](class_id child) {
              return left[child] != nullptr;
            }))
          node = nullptr;
      }
    }
    return std::ranges::count(left, nullptr) == std::ssize(left);
  }

  const puzzle& given_;
  std::vector<const host_node*> chosen_;
};

/// For costs that add up exactly.
void expect_consistent(const puzzle& given, const answer& found) {
  numbers heights(given.graph.classes);
  std::vector<bool> is_needed(given.graph.classes);
  double dag_cost = 0;
  double tree_cost = 0;
  for (const class_id id : found.dag) {
    ASSERT_NE(found.nodes[id], egraph::none);
    ASSERT_EQ(heights[id], 0U) << "class " << id << " is there twice";
    std::uint32_t below = 0;
    for (const class_id child : given.graph.nodes[found.nodes[id]].children) {
      ASSERT_NE(heights[child], 0U) << "class " << id << " is before its child " << child;
      below = std::max(below, heights[child]);
      is_needed[child] = true;
    }
    heights[id] = below + 1;
    dag_cost += given.costs[found.nodes[id]];
  }
  for (const class_id root : given.roots) {
    is_needed[root] = true;
    tree_cost += found.costs[root];
  }
  for (class_id id = 0; id < given.graph.classes; ++id) {
    ASSERT_EQ(heights[id] != 0, is_needed[id]) << "class " << id;
    if (found.nodes[id] == egraph::none) continue;
    const host_node& node = given.graph.nodes[found.nodes[id]];
    double cost = given.costs[node.op];
    for (const class_id child : node.children) cost += found.costs[child];
    ASSERT_EQ(node.owner, id);
    ASSERT_EQ(found.costs[id], cost) << "class " << id;
  }
  EXPECT_TRUE(std::ranges::is_sorted(found.dag, {},
                                     [&](class_id id) { return std::pair{heights[id], id}; }));
  EXPECT_EQ(found.dag_cost, dag_cost);
  EXPECT_EQ(found.tree_cost, tree_cost);
}

/// Most children are just below their parents, so that much can be shared. The rest make cycles.
puzzle random_puzzle(std::uint64_t seed, std::uint32_t classes, const std::vector<double>& menu) {
  std::mt19937_64 random{seed};
  const auto below = [&](std::uint64_t bound) { return static_cast<class_id>(random() % bound); };
  puzzle made{{classes, {}}, {}, {}};
  for (class_id id = 0; id < classes; ++id) {
    for (std::uint32_t nodes = below(16) == 0 ? 0 : 1 + below(3); nodes != 0; --nodes) {
      numbers children(id < 2 ? 0 : below(4));
      for (class_id& child : children)
        child = below(6) == 0 ? below(classes) : id - 1 - below(std::min(id, 6U));
      made.add_to(id, menu[below(menu.size())] * (children.empty() ? 4 : 1), children);
    }
  }
  const answer trees = trees_of(cpu_backend{{.threads = 1}}, made);
  for (std::uint32_t tries = 0; tries < 4 + classes / 8; ++tries) {
    const class_id root = classes - 1 - below(classes / 2);
    if (std::abs(trees.costs[root]) < 1e300) made.roots.push_back(root);
  }
  return made;
}

template <class Backend>
void expect_least(const Backend& backend, const puzzle& given, double least,
                  const egraph::dag_options& options = brief) {
  const answer found = dag_of(backend, given, options);
  EXPECT_EQ(found.dag_cost, least);
  expect_consistent(given, found);
}

TYPED_TEST(EgraphDag, FindsTheLeastOfEveryChoice) {
  const std::vector<double> menus[] = {
      {1}, {1, 2, 3, 5, 8, 0.25}, {0, 0, -0.0, 1, 4, endless}, {-1, -3, 0, 2, 3, 4, 5, 7, endless}};
  const std::uint64_t seeds = seeds_for<TypeParam>(4, 200);
  std::uint64_t gains = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(::testing::Message{} << "seed " << seed);
    const puzzle given =
        random_puzzle(seed, 6 + static_cast<std::uint32_t>(seed) % 9, menus[seed % 4]);
    const double least = every_choice{given}.least(given.roots);
    // The brief search misses about one in ten thousand, and only those get the usual one.
    answer found = dag_of(this->backend(), given);
    if (found.dag_cost > least) found = dag_of(this->backend(), given, {});
    EXPECT_EQ(found.dag_cost, least);
    expect_consistent(given, found);
    if (this->HasFailure()) return;
    gains += least < trees_of(cpu_backend{{.threads = 1}}, given).dag_cost ? 1 : 0;
  }
  EXPECT_GE(gains, seeds / 8) << "the least trees solve nearly all of these";
}

// One step is too few to find anything, and the costs round in every way.
TYPED_TEST(EgraphDag, IsNeverDearerThanTheLeastTrees) {
  const std::vector<double> menus[] = {{0.1, 0.7, 0.3, 1e17, 1e-300, 1e308},
                                       {0.1, 0.2, 0.3, 0.7, 3, -0.1}};
  for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(2, 40); ++seed) {
    const puzzle given = random_puzzle(seed, 40, menus[seed % 2]);
    const egraph::dag_options options{.steps = seed % 3 == 2 ? 1U : 500U, .chains = 3};
    EXPECT_LE(dag_of(this->backend(), given, options).dag_cost,
              trees_of(this->backend(), given).dag_cost)
        << "seed " << seed;
  }
}

// The search is cut short, so that its answer hangs on every random number.
TYPED_TEST(EgraphDag, DependsOnTheSeedAndOnNoBackend) {
  const puzzle given = random_puzzle(1, 200, {1, 2, 3, 5, 8});
  egraph::dag_options options{.steps = 200, .chains = 19};
  const answer found = dag_of(this->backend(), given, options);
  expect_consistent(given, found);
  EXPECT_EQ(found, dag_of(cpu_backend{{.threads = 3}}, given, options));
  options.seed = 1;
  EXPECT_NE(found, dag_of(cpu_backend{}, given, options));
}

// A greedy cover takes the sets of 8, 4 and 2 elements, where the two of 7 are enough.
puzzle set_cover() {
  puzzle made;
  const class_id halves[] = {made.add(9), made.add(9)};
  for (const int size : {2, 4, 8}) {
    const class_id set = made.add(8);
    for (int element = 0; element < size; ++element) {
      made.roots.push_back(made.add(0, {set}));
      made.add_to(made.roots.back(), 0, {halves[element % 2]});
    }
  }
  return made;
}

TYPED_TEST(EgraphDag, CoversASetWithAnyNumberOfChains) {
  expect_least(this->backend(), set_cover(), 18, {.chains = 1});
  if (is_simulated<TypeParam>) return;
  expect_least(this->backend(), set_cover(), 18, {});
}

TYPED_TEST(EgraphDag, ASmallBudgetChangesNothing) {
  const puzzle given = set_cover();
  const egraph::dag_options options{.steps = 20, .chains = 9};
  const answer found = dag_of(this->backend(), given, options);
  // This has room for the journal of only one chain.
  EXPECT_EQ(dag_of(TypeParam{{.budget = 40000}}, given, options), found);
}

// No move of fewer than half of the parents is a gain.
TYPED_TEST(EgraphDag, ManyParentsShareOneDearClass) {
  const std::uint32_t parents = is_simulated<TypeParam> ? 40 : 10000;
  puzzle given;
  const class_id shared = given.add(parents / 2.0);
  while (given.roots.size() < parents) {
    given.roots.push_back(given.add(1));
    given.add_to(given.roots.back(), 0, {shared});
  }
  expect_least(this->backend(), given, parents / 2.0);
}

TYPED_TEST(EgraphDag, ACycleThatCostsNothingStillNeedsOneWayOut) {
  constexpr std::uint32_t length = 12;
  puzzle given;
  for (class_id id = 0; id < length; ++id) {
    given.roots.push_back(given.add(5));
    given.add_to(id, 0, {(id + 1) % length});
    given.add_to(id, 0, {(id + length - 1) % length});
  }
  expect_least(this->backend(), given, 5);
}

// The tree of the cheapest DAG has more than 2^1100 nodes.
TYPED_TEST(EgraphDag, TheTreeOfTheCheapestDagMayOverflow) {
  if (is_simulated<TypeParam>) GTEST_SKIP() << "a deep term takes too many rounds on fibers";
  puzzle given;
  class_id top = given.add(1);
  for (int level = 0; level < 1100; ++level) {
    top = given.add(1, {top, top});
    given.add_to(top, endless);
  }
  given.add_to(top, 5000);
  given.roots = {top};
  const answer found = dag_of(this->backend(), given);
  EXPECT_EQ(found.dag_cost, 1101);
  EXPECT_EQ(found.tree_cost, endless);
  expect_consistent(given, found);
}

TYPED_TEST(EgraphDag, FailsAsExtractDoesAndAtACheckpoint) {
  const TypeParam& backend = this->backend();
  puzzle given = set_cover();
  EXPECT_THROW(dag_of(backend, given, {.checkpoint = [] { throw std::range_error{"stop"}; }}),
               std::range_error);
  given.roots.push_back(given.add(1, {given.graph.classes}));
  const auto extract = [&] { return dag_of(backend, given); };
  EXPECT_TRUE(throws(errc::invalid_argument, "roots[14]: the class has no finite term", extract));
  given.costs[0] = -endless;
  EXPECT_TRUE(throws(errc::invalid_argument, "cost, row 0", extract));
  EXPECT_TRUE(egraph::extract_dag(backend, {}, {}).costs.empty());
}

}  // namespace
}  // namespace vyre::test::dags
