// Equality saturation against recursive matching on the host, and its limits.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

#include <vyre/egraph/saturate.hpp>

#include "egraph/naive_saturation.hpp"
#include "support/allocation_failures.hpp"
#include "support/differential.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

using egraph::saturation_options;
using egraph::stop_reason;
using rewrite_list = std::vector<egraph::rewrite>;

VYRE_BACKEND_SUITE(EgraphSaturate);

constexpr egraph::pattern_node plus{0, 2, false};
constexpr egraph::pattern_node a{0, 0, true};
constexpr egraph::pattern_node b{1, 0, true};
constexpr egraph::pattern_node c{2, 0, true};

rewrite_list sum_rewrites() {
  const std::vector<std::string> names{"?a", "?b", "?c"};
  return {{"comm", {plus, a, b}, {plus, b, a}, names},
          {"assoc", {plus, a, plus, b, c}, {plus, plus, a, b, c}, names},
          {"assoc-rev", {plus, plus, a, b, c}, {plus, a, plus, b, c}, names}};
}

host_egraph sum_of(std::uint32_t variables) {
  host_egraph sum;
  class_id left = sum.add(1);
  for (std::uint32_t variable = 2; variable <= variables; ++variable)
    left = sum.add(0, {left, sum.add(variable)});
  return sum;
}

/// If it is on, a rewrite with an odd index applies only where its first variable's class has
/// several nodes. One type serves all the tests, so that they share their kernels.
struct crowded_class_guard {
  bool is_on = false;

  VYRE_HOST_DEVICE bool operator()(const egraph::match& found) const {
    const class_id first = found.variable(0);
    if (!is_on || found.rewrite() % 2 == 0 || first == egraph::none) return true;
    return found.graph().class_offsets[first + 1] - found.graph().class_offsets[first] > 1;
  }

  static bool on_host(std::uint32_t rewrite, const host_egraph& graph, const numbers& variables) {
    return rewrite % 2 == 0 || variables[0] == egraph::none ||
           std::ranges::count(graph.nodes, variables[0], &host_node::owner) > 1;
  }
};

struct outcome {
  host_egraph graph;
  numbers class_map;
  stop_reason stop;
  std::uint64_t iterations;

  [[nodiscard]] bool is_closed() const {
    host_egraph closed = graph;
    closed.close();
    return closed.classes == graph.classes && closed.nodes.size() == graph.nodes.size();
  }
};

/// With epochs short enough that small iterations have several.
template <class Policy, class Backend>
outcome saturate_on(const Backend& backend, const host_egraph& start, const rewrite_list& rewrites,
                    const saturation_options& options, bool guarded = false) {
  const egraph::image graph = start.load(backend).graph;
  const egraph::saturation_result result =
      egraph::detail::saturation<Backend, Policy, crowded_class_guard>{
          backend,
          {.graph = graph.view(), .rewrites = rewrites, .options = options, .epoch = 1},
          {guarded}}
          .run();
  return {host_egraph::of(backend, result.graph.view()), to_host(backend, result.class_map),
          result.stop, result.iterations};
}

struct random_problem {
  explicit random_problem(std::uint64_t seed)
      : random{seed}, start{random_egraph(random, 4 + below(12), 5 + below(20), 3)} {
    for (std::uint32_t count = 1 + below(4); count > 0; --count) {
      egraph::rewrite made{"random", {}, {}, {"?a", "?b", "?c"}};
      numbers used;
      grow(made.left, below(12) == 0 ? 0 : 1 + below(3), true, used);
      grow(made.right, below(3), false, used);
      rewrites.push_back(made);
    }
  }

  std::uint32_t below(std::uint32_t bound) { return static_cast<std::uint32_t>(random() % bound); }

  void grow(pattern& side, std::uint32_t height, bool binds, numbers& used) {
    const bool is_leaf = height == 0 || (!side.empty() && below(2) == 0);
    if (is_leaf && below(8) != 0 && (binds || !used.empty())) {
      if (binds) used.push_back(below(3));
      return side.push_back({binds ? used.back() : used[random() % used.size()], 0, true});
    }
    const std::uint32_t arity = is_leaf ? 0 : 1 + below(2);
    side.push_back({below(binds ? 3 : 4), arity, false});
    for (std::uint32_t child = 0; child < arity; ++child) grow(side, height - 1, binds, used);
  }

  std::mt19937_64 random;
  host_egraph start;
  rewrite_list rewrites;
};

TYPED_TEST(EgraphSaturate, EqualsRecursiveMatchingWithGuardsAndBackOff) {
  std::uint64_t changed = 0;
  for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(24, 400); ++seed) {
    const random_problem made{seed};
    const bool guarded = seed % 3 == 0;
    saturation_options options{.iterations = 3, .wave_nodes = seed % 2 == 0 ? 100U : 100000U};
    if (seed % 4 == 1)
      options = {.iterations = 7, .backoff = egraph::backoff{1 + seed % 3, 1 + seed % 5}};
    const naive_saturation expected{
        made.start, made.rewrites, options,
        guarded ? crowded_class_guard::on_host : naive_saturation::guard{}};
    const outcome found = saturate_on<colliding_policy<TypeParam>>(this->backend(), made.start,
                                                                   made.rewrites, options, guarded);
    ASSERT_TRUE(expected.is_same_as(found.graph, found.class_map)) << "seed " << seed;
    ASSERT_EQ(found.iterations, expected.iterations) << "seed " << seed;
    ASSERT_EQ(found.stop,
              expected.saturated ? stop_reason::saturated : stop_reason::iteration_limit)
        << "seed " << seed;
    changed += found.iterations > 1 ? 1 : 0;
  }
  EXPECT_GT(changed, 0U);
}

TYPED_TEST(EgraphSaturate, ASumHasAClassForEachSubsetAndANodeForEachSplit) {
  const std::uint32_t variables = is_simulated<TypeParam> ? 4 : 7;
  const egraph::saturation_result result =
      egraph::saturate(this->backend(), sum_of(variables).load(this->backend()).graph.view(),
                       sum_rewrites(), {}, crowded_class_guard{});
  EXPECT_EQ(result.stop, stop_reason::saturated);
  EXPECT_EQ(result.graph.view().class_count(), variables == 4 ? 15U : 127U);
  EXPECT_EQ(result.graph.view().rows(), variables == 4 ? 54U : 1939U);
}

TYPED_TEST(EgraphSaturate, TheNodeLimitCutsAtOnePlaceOnEveryBackendWhateverTheWave) {
  for (const std::uint64_t limit : {9U, 10U, 23U, 70U, 150U}) {
    const outcome expected = saturate_on<colliding_policy<cpu_backend>>(
        cpu_backend{}, sum_of(5), sum_rewrites(), {.nodes = limit, .wave_nodes = 1});
    EXPECT_EQ(expected.stop, stop_reason::node_limit);
    EXPECT_LE(expected.graph.nodes.size(), limit);
    EXPECT_GT(expected.graph.nodes.size(), limit / 2);
    EXPECT_TRUE(expected.is_closed());
    for (const std::uint64_t wave : {180U, 100000U}) {
      const outcome found = saturate_on<colliding_policy<TypeParam>>(
          this->backend(), sum_of(5), sum_rewrites(), {.nodes = limit, .wave_nodes = wave});
      EXPECT_EQ(found.graph.nodes, expected.graph.nodes) << "limit " << limit << ", wave " << wave;
      EXPECT_EQ(found.class_map, expected.class_map);
    }
  }
  EXPECT_EQ(saturate_on<colliding_policy<TypeParam>>(this->backend(), sum_of(5), sum_rewrites(),
                                                     {.nodes = 8})
                .stop,
            stop_reason::node_limit);
}

TYPED_TEST(EgraphSaturate, RowsAreNumberedAlikeOnEveryBackendWhateverTheWave) {
  EXPECT_TRUE(agrees_with_cpu(this->backend(), 10, [](const auto& backend, std::uint64_t seed) {
    using backend_type = std::decay_t<decltype(backend)>;
    const random_problem made{1000 + seed};
    const outcome found = saturate_on<colliding_policy<backend_type>>(
        backend, made.start, made.rewrites,
        {.iterations = 3, .wave_nodes = backend_type::lanes == 1 ? 20U : 100000U});
    std::vector<numbers> rows{found.class_map};
    for (const host_node& node : found.graph.nodes)
      rows.insert(rows.end(), {{node.owner, node.op}, node.children});
    return rows;
  }));
}

TYPED_TEST(EgraphSaturate, EpochsLengthenAsAnIterationOutgrowsItsInput) {
  if (is_simulated<TypeParam>)
    GTEST_SKIP() << "it needs the default policy, which is slow on fibers";
  constexpr std::uint32_t leaves = 200;
  host_egraph host{1, {}};
  for (std::uint32_t leaf = 0; leaf < leaves; ++leaf)
    host.nodes.push_back({0, 1, {host.add(3 + leaf)}});
  host.add(0, {0, 0});
  const egraph::rewrite all_pairs{
      "pairs", {plus, {1, 1}, a, {1, 1}, b}, {{2, 2}, a, b}, {"?a", "?b"}};
  const outcome found = saturate_on<egraph::default_policy<TypeParam>>(
      this->backend(), host, {all_pairs}, {.iterations = 1});
  EXPECT_EQ(found.graph.nodes.size(), host.nodes.size() + leaves * leaves);
  // Epochs of one length would be 25, with two synchronisations each.
  EXPECT_LT(this->backend().telemetry().synchronisations, 40U);
}

TYPED_TEST(EgraphSaturate, AGuardMayAskForAVariableThatTheRewriteLacks) {
  const egraph::rewrite ground{"ground", {{1, 0}}, {{2, 0}}, {}};
  const outcome found = saturate_on<colliding_policy<TypeParam>>(
      this->backend(), sum_of(1), {ground, ground}, {}, /*guarded=*/true);
  EXPECT_EQ(found.graph.nodes, (std::vector<host_node>{{0, 1, {}}, {0, 2, {}}}));
}

TYPED_TEST(EgraphSaturate, TimeRunsOutInsideAnIteration) {
  using policy = egraph::default_policy<TypeParam>;
  const outcome at_once =
      saturate_on<policy>(this->backend(), sum_of(3), sum_rewrites(), {.seconds = 0});
  EXPECT_EQ(at_once.stop, stop_reason::time_limit);
  EXPECT_EQ(at_once.iterations, 0U);

  // Its first iteration has 40^8 matches.
  host_egraph wide{1, {}};
  for (std::uint32_t leaf = 1; leaf <= 40; ++leaf)
    wide.nodes.push_back({0, 0, {0, wide.add(leaf)}});
  egraph::rewrite deep{"deep", pattern(8, plus), {b}, {"?a", "?b"}};
  deep.left.push_back(a);
  for (std::uint32_t level = 0; level < 8; ++level) {
    deep.left.push_back({1 + level, 0, true});
    deep.variables.emplace_back("?more");
  }
  const outcome cut =
      saturate_on<policy>(this->backend(), wide, {deep}, {.seconds = 0.2, .wave_nodes = 512});
  EXPECT_EQ(cut.stop, stop_reason::time_limit);
  EXPECT_LE(cut.iterations, 1U);
  EXPECT_TRUE(cut.is_closed());
}

TYPED_TEST(EgraphSaturate, RunningOutOfMemoryLeavesTheLastWholeIteration) {
  using policy = colliding_policy<TypeParam>;
  std::uint64_t stopped = 0;
  for (const std::uint64_t budget : {30000U, 50000U, 80000U}) {
    const TypeParam backend{typename TypeParam::options{.budget = budget}};
    const outcome found = saturate_on<policy>(backend, sum_of(6), sum_rewrites(), {});
    ASSERT_EQ(found.stop, stop_reason::memory_limit);
    EXPECT_EQ(backend.bytes_in_use(), 0U);
    EXPECT_TRUE((naive_saturation{sum_of(6), sum_rewrites(), {.iterations = found.iterations - 1}}
                     .is_same_as(found.graph, found.class_map)));
    stopped += found.iterations;
  }
  EXPECT_GT(stopped, 3U);
}

TYPED_TEST(EgraphSaturate, RefusesMalformedRewritesByName) {
  const auto run = [&](const egraph::rewrite& rewrite) {
    return saturate_on<colliding_policy<TypeParam>>(this->backend(), sum_of(2), {rewrite}, {});
  };
  pattern too_long(egraph::max_pattern_size, {0, 1, false});
  too_long.push_back(a);
  EXPECT_TRUE(throws(errc::invalid_argument, "does not bind",
                     [&] { return run({"r", {plus, a, a}, {b}, {"?a", "?b"}}); }));
  EXPECT_TRUE(throws(errc::invalid_argument, "not one tree",
                     [&] { return run({"r", {plus, a}, {a}, {"?a"}}); }));
  EXPECT_TRUE(throws(errc::invalid_argument, "not one tree",
                     [&] { return run({"r", {a}, {a, plus, a}, {"?a"}}); }));
  EXPECT_TRUE(
      throws(errc::invalid_argument, "not one tree", [&] { return run({"r", {}, {}, {}}); }));
  EXPECT_TRUE(throws(errc::invalid_argument, "out of range",
                     [&] { return run({"r", {plus, a, b}, {a}, {"?a"}}); }));
  EXPECT_TRUE(throws(errc::limit_exceeded, "more than 128",
                     [&] { return run({"r", {a}, too_long, {"?a"}}); }));
  EXPECT_EQ(saturate_on<colliding_policy<TypeParam>>(this->backend(), {}, sum_rewrites(), {}).stop,
            stop_reason::saturated);
  EXPECT_EQ(saturate_on<colliding_policy<TypeParam>>(this->backend(), sum_of(2), {}, {}).stop,
            stop_reason::saturated);
}

TYPED_TEST(EgraphSaturate, SurvivesEachAllocationFailing) {
  if (is_simulated<TypeParam>) GTEST_SKIP() << "lanes make no difference to it";
  EXPECT_TRUE(survives_allocation_failures(this->backend(), [](const TypeParam& backend) {
    return [&backend] {
      const outcome found = saturate_on<colliding_policy<TypeParam>>(
          backend, sum_of(3), sum_rewrites(), {.iterations = 2});
      EXPECT_TRUE(found.is_closed());
      return std::pair{found.stop, found.graph.nodes};
    };
  }));
}

}  // namespace
}  // namespace vyre::test
