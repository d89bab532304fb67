// Analyses of a user's own, against sweeps on the host that repeat until nothing changes.
#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include <vyre/egraph/analyse.hpp>
#include <vyre/egraph/explain.hpp>
#include <vyre/egraph/saturate.hpp>
#include <vyre/io/read_rewrites.hpp>

#include "egraph/host_egraph.hpp"
#include "support/differential.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(EgraphAnalysis);

/// The least height of a class's terms, and the operators that it can reach. The two together are
/// no chain, so a class often needs several of its rows.
struct shapes {
  struct value {
    std::uint64_t height = UINT32_MAX;
    std::uint64_t operators = 0;

    friend VYRE_HOST_DEVICE bool operator==(const value& one, const value& other) {
      return one.height == other.height && one.operators == other.operators;
    }
  };

  bool never_settles = false;

  [[nodiscard]] VYRE_HOST_DEVICE value make(const egraph::node<value>& node) const {
    value made{1, std::uint64_t{1} << node.op()};
    for (std::uint32_t index = 0; index < node.arity(); ++index) {
      const std::uint64_t below = node.child(index).height;
      made.height = detail::max(made.height, never_settles ? below - 1 : below + 1);
      made.operators |= node.child(index).operators;
    }
    return made;
  }

  [[nodiscard]] VYRE_HOST_DEVICE static value merge(const value& one, const value& other) {
    return {detail::min(one.height, other.height), one.operators | other.operators};
  }
};

TYPED_TEST(EgraphAnalysis, EqualsRepeatedSweeps) {
  for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(6, 100); ++seed) {
    std::mt19937_64 random{seed};
    const auto classes = static_cast<std::uint32_t>(1 + random() % 80);
    const host_egraph graph =
        random_egraph(random, classes, static_cast<std::uint32_t>(random() % 200), 60);
    std::vector<shapes::value> expected(classes);
    for (std::vector<shapes::value> before; before != expected;) {
      before = expected;
      for (const host_node& node : graph.nodes) {
        std::uint64_t tallest = 0;
        for (const class_id child : node.children) {
          tallest = std::max(tallest, expected[child].height);
          expected[node.owner].operators |= expected[child].operators;
        }
        expected[node.owner].height = std::min(expected[node.owner].height, tallest + 1);
        expected[node.owner].operators |= std::uint64_t{1} << node.op;
      }
    }
    const auto found = egraph::analyse<colliding_policy<TypeParam>>(
        this->backend(), graph.load(this->backend()).graph.view(), {}, shapes{});
    ASSERT_EQ(to_host(this->backend(), found), expected) << "seed " << seed;
  }
}

TYPED_TEST(EgraphAnalysis, OneThatNeverSettlesIsRefused) {
  if (is_simulated<TypeParam>) GTEST_SKIP() << "its rounds are slow on fibers";
  const egraph::image cycle = host_egraph{1, {{0, 0, {0}}}}.load(this->backend()).graph;
  EXPECT_TRUE(throws(errc::invalid_argument, "still change", [&] {
    return egraph::analyse<colliding_policy<TypeParam>>(this->backend(), cycle.view(), {},
                                                        shapes{true});
  }));
}

/// Whether a class is known to be even. Then it equals (tag x seen), and (mod2 x) is 0.
struct parity {
  struct value {
    bool is_even = false;
    bool is_zero = false;

    friend VYRE_HOST_DEVICE bool operator==(const value& one, const value& other) {
      return one.is_even == other.is_even && one.is_zero == other.is_zero;
    }
  };

  egraph::operator_id times, mod2, tag, seen;

  [[nodiscard]] VYRE_HOST_DEVICE value make(const egraph::node<value>& node) const {
    if (node.op() == times) return {node.child(0).is_even || node.child(1).is_even};
    if (node.op() == mod2) return {node.child(0).is_even, node.child(0).is_even};
    return {node.constant().denominator() == 1 && node.constant().numerator() % 2 == 0};
  }

  [[nodiscard]] VYRE_HOST_DEVICE static value merge(const value& one, const value& other) {
    return {one.is_even || other.is_even, one.is_zero || other.is_zero};
  }

  VYRE_HOST_DEVICE void modify(egraph::class_editor& editor, span<const value> values) const {
    const class_id own = editor.id();
    if (values[own].is_zero) editor.unite(egraph::constant::number(0));
    if (!values[own].is_even) return;
    const class_id operands[] = {own, editor.add(seen)};
    editor.unite(editor.add(tag, {operands, 2}));
  }
};

struct first_is_even {
  VYRE_HOST_DEVICE bool operator()(const egraph::match& found,
                                   span<const parity::value> values) const {
    return values[found.variable(0)].is_even && !found.constant_of(found.variable(0)).exists();
  }
};

TYPED_TEST(EgraphAnalysis, ModifiesToAFixedPointAndInformsAGuard) {
  name_table names;
  const egraph::ruleset rules =
      io::parse_ruleset("@fold + add\nhalve: (half ?a) => (shift ?a)", "r", names);
  const io::problem read = io::parse_problem(
      "(+ 3 (mod2 (* x (+ 1 1)))) = 3\n(half (* y 4)) = (shift (tag (* y 4) seen))\n"
      "(half (* y 3)) = (shift (* y 3))\n(half 4) = (shift 4)",
      "t", names);
  parity analysis{names.add("*"), names.add("mod2"), names.add("tag"), names.add("seen")};
  const egraph::image start = io::load_egraph(this->backend(), read.terms).graph;
  egraph::history past;
  const auto run = [&](egraph::history* kept) {
    return egraph::saturate<colliding_policy<TypeParam>>(
        this->backend(), start.view(), rules, names, {.goals = read.goals, .history = kept},
        first_is_even{}, analysis);
  };
  const egraph::saturation_result result = run(&past);
  EXPECT_EQ(result.stop, egraph::stop_reason::saturated);
  EXPECT_EQ(result.proved, (std::vector<bool>{true, true, false, false}));

  const auto proof = egraph::explainer{this->backend(), past, names}.explain(
      read.statements[0].left, read.goals[0].right);
  ASSERT_TRUE(proof);
  ASSERT_EQ(proof->steps.size(), 2U);
  EXPECT_EQ(proof->steps[0].rule, "@analysis");
  EXPECT_EQ(proof->steps[1].rule, "@fold");

  analysis.tag = 1000;
  EXPECT_TRUE(throws(errc::invalid_argument, "modify, class", [&] { return run(nullptr); }));
}

}  // namespace
}  // namespace vyre::test
