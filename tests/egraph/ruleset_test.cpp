// Saturation with folds, guards and goals against the naive one, and its proofs against a checker.
#include <gtest/gtest.h>

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <vyre/egraph/explain.hpp>
#include <vyre/egraph/saturate.hpp>
#include <vyre/io/read_rewrites.hpp>
#include <vyre/io/term_writer.hpp>

#include "egraph/naive_saturation.hpp"
#include "egraph/proof_checker.hpp"
#include "egraph/random_rules.hpp"
#include "support/allocation_failures.hpp"
#include "support/differential.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

using egraph::saturation_options;
using egraph::stop_reason;

VYRE_BACKEND_SUITE(EgraphRuleset);

/// Every signature is whole, since a history is only the same everywhere without many collisions.
template <class Backend>
struct small_policy : colliding_policy<Backend> {
  static constexpr unsigned signature_bits = 64;
};

egraph::term term_of(const io::host_egraph& terms, class_id root) {
  egraph::term nodes{
      {terms.operators[root], static_cast<std::uint32_t>(terms.children_of(root).size())}};
  for (const class_id child : terms.children_of(root)) {
    const egraph::term below = term_of(terms, child);
    nodes.insert(nodes.end(), below.begin(), below.end());
  }
  return nodes;
}

/// An e-graph that grows from texts, with a history if it is asked for.
template <class Backend>
struct grown {
  grown(const Backend& on, const std::string& rewrites, bool records)
      : backend{on},
        rules{io::parse_ruleset(rewrites, "rewrites", names)},
        past{records ? &kept : nullptr} {}

  /// Returns the goals.
  std::vector<egraph::goal> add(const std::string& text) {
    io::problem read = io::parse_problem(text, "terms", names);
    const class_id first = graph.view().class_count();
    const io::detail::resident_nodes nodes{backend, read.terms, first, read.unions};
    egraph::closed_image closed = egraph::extend<small_policy<Backend>>(
        backend, graph.view(), nodes.view(), nodes.unions(), past);
    graph = std::move(closed.graph);
    const numbers became = to_host(backend, closed.class_map);
    for (egraph::goal& each : read.goals) each.left = became[first + each.left];
    for (const egraph::class_pair each : read.unions) {
      checker.unions.emplace_back(checker.tree_of(term_of(read.terms, each.one)),
                                  checker.tree_of(term_of(read.terms, each.other)));
    }
    return read.goals;
  }

  egraph::saturation_result saturate(saturation_options options) {
    options.history = past;
    egraph::saturation_result result =
        egraph::saturate<small_policy<Backend>>(backend, graph.view(), rules, names, options);
    graph = std::move(result.graph);
    return result;
  }

  [[nodiscard]] host_egraph on_host() const { return host_egraph::of(backend, graph.view()); }

  /// The rules and terms of a checked proof.
  std::vector<std::string> explain(const egraph::term& left, const egraph::term& right) {
    const std::optional<egraph::proof> found =
        egraph::explainer{backend, kept, names}.explain(left, right);
    if (!found) return {"no proof"};
    EXPECT_TRUE(checker.accepts(*found, left, right));
    std::vector<std::string> lines;
    lines.reserve(found->steps.size());
    for (const egraph::proof_step& step : found->steps)
      lines.push_back(step.rule + ' ' + io::term_text(step.result, names));
    return lines;
  }

  std::vector<std::string> explain(const std::string& goal) {
    const io::problem read = io::parse_problem(goal, "goal", names);
    return explain(read.statements[0].left, read.goals[0].right);
  }

  Backend backend;
  name_table names;
  egraph::ruleset rules;
  egraph::history kept;
  egraph::history* past;
  egraph::image graph;
  proof_checker checker{rules, names};
};

/// A term of the class with random nodes near its top, or nothing if it grew too large.
std::optional<egraph::term> random_term(const host_egraph& graph, class_id root,
                                        std::mt19937_64& random) {
  egraph::term nodes;
  for (numbers open{root}; !open.empty();) {
    if (nodes.size() == 40) return std::nullopt;
    const host_node* chosen = nullptr;
    std::uint64_t seen = 0;
    for (const host_node& node : graph.nodes) {
      if (node.owner != open.back()) continue;
      const bool is_lean = chosen == nullptr || node.children.size() <= chosen->children.size();
      if ((nodes.size() < 6 || is_lean) && random() % ++seen == 0) chosen = &node;
    }
    open.pop_back();
    nodes.push_back({chosen->op, static_cast<std::uint32_t>(chosen->children.size())});
    open.insert(open.end(), chosen->children.rbegin(), chosen->children.rend());
  }
  return nodes;
}

TYPED_TEST(EgraphRuleset, EqualsTheNaiveSaturationWithFoldsGuardsAndGoals) {
  std::uint64_t conflicts = 0;
  std::uint64_t proofs = 0;
  const std::uint64_t seeds = seeds_for<TypeParam>(40, 600);
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const random_rules made{seed};
    SCOPED_TRACE(made.rewrites + made.terms);
    grown own{this->backend(), made.rewrites, /*records=*/seed % 2 == 0};
    std::vector<egraph::goal> goals =
        own.add(made.terms + (seed % 6 == 0   ? "(+ y x) = (+ x y)\n(+ 0.5 1) = 1.5"
                              : seed % 6 == 1 ? "(+ 1 (f 1)) = 0"
                                              : ""));
    saturation_options options{
        .iterations = 3, .wave_nodes = seed % 4 < 2 ? 100U : 100000U, .goals = goals};
    if (seed % 5 == 1) options.backoff = egraph::backoff{1 + seed % 7, 1 + seed % 2};
    const host_egraph start = own.on_host();
    std::optional<egraph::saturation_result> found;
    const auto is_refused =
        throws(errc::invalid_argument, "are in one class", [&] { found = own.saturate(options); });
    const naive_saturation expected{start, own.rules, own.names, options};
    ASSERT_EQ(static_cast<bool>(is_refused), expected.has_conflict) << is_refused.message();
    conflicts += expected.has_conflict ? 1 : 0;
    if (expected.has_conflict) continue;
    ASSERT_TRUE(expected.is_same_as(own.on_host(), to_host(this->backend(), found->class_map)));
    ASSERT_EQ(found->iterations, expected.iterations);
    ASSERT_EQ(found->proved, expected.proved);
    ASSERT_EQ(found->stop, expected.has_proved() ? stop_reason::proved
                           : expected.saturated  ? stop_reason::saturated
                                                 : stop_reason::iteration_limit);
    proofs += expected.has_proved() ? 1 : 0;
  }
  EXPECT_LT(conflicts, seeds / 2);
  EXPECT_GT(proofs, 0U);
}

TYPED_TEST(EgraphRuleset, AnyTwoTermsOfAClassHaveOneCheckedProofOnEveryBackend) {
  std::uint64_t steps = 0;
  const auto run = [&](const auto& backend, std::uint64_t seed) {
    const random_rules made{500 + seed};
    SCOPED_TRACE(made.rewrites + made.terms);
    grown own{backend, made.rewrites, /*records=*/true};
    const std::uint64_t wave = std::decay_t<decltype(backend)>::lanes == 1 ? 60 : 100000;
    std::vector<std::string> lines;
    for (const std::string& terms : {made.terms, random_rules{seed}.terms}) {
      own.add(terms);
      if (throws(errc::invalid_argument, "are in one class", [&] {
            own.saturate({.iterations = 3, .nodes = 150 + seed % 100, .wave_nodes = wave});
          }))
        return lines;
    }
    const host_egraph graph = own.on_host();
    std::mt19937_64 random{seed};
    for (int pairs = 0; pairs < 20; ++pairs) {
      const class_id root = graph.nodes[random() % graph.nodes.size()].owner;
      const auto left = random_term(graph, root, random);
      const auto right = random_term(graph, root, random);
      if (!left || !right) continue;
      for (const std::string& line : own.explain(*left, *right)) lines.push_back(line);
    }
    EXPECT_EQ(std::ranges::count(lines, "no proof"), 0);
    steps += lines.size();
    return lines;
  };
  EXPECT_TRUE(agrees_with_cpu(this->backend(), seeds_for<TypeParam>(8, 100), run));
  EXPECT_GT(steps, 20U);
}

TYPED_TEST(EgraphRuleset, AProofSpansEpochsAndDeepClosures) {
  grown own{this->backend(),
            "comm: (+ ?a ?b) => (+ ?b ?a)\nassoc: (+ ?a (+ ?b ?c)) <=> (+ (+ ?a ?b) ?c)", true};
  std::string left = "(+ a (+ b (+ c d)))";
  std::string right = "(+ (+ d b) (+ c a))";
  for (int level = 0; level < 40; ++level) {
    left = "(f " + left + ')';
    right = "(f " + right + ')';
  }
  own.add("@union " + left + " one\n@union " + right + " other");
  using policy = small_policy<TypeParam>;
  own.graph =
      egraph::detail::saturation<TypeParam, policy, egraph::unguarded,
                                 egraph::detail::analyser<TypeParam, policy, egraph::no_analysis>>{
          this->backend(),
          {.graph = own.graph.view(),
           .rewrites = own.rules.rewrites,
           .options = {.history = own.past},
           .epoch = 1},
          {},
          {this->backend(), {}, own.names, {}}}
          .run()
          .graph;
  const std::vector<std::string> lines = own.explain("one = other");
  EXPECT_EQ(lines.front(), "@union " + left);
  EXPECT_EQ(lines.back(), "@union other");
  EXPECT_EQ(own.explain("one = a"), std::vector<std::string>{"no proof"});
  EXPECT_EQ(own.explain("one = (f one)"), std::vector<std::string>{"no proof"});
}

TYPED_TEST(EgraphRuleset, FoldingAndClosureFeedEachOther) {
  grown own{this->backend(), "@fold + add", /*records=*/true};
  const auto goals = own.add("@union (f 2) 5\n@union (f 6) 0.5\n(+ (f (+ (f (+ 1 1)) 1)) 1) = 3/2");
  const egraph::saturation_result result = own.saturate({.goals = goals});
  EXPECT_EQ(result.stop, stop_reason::proved);
  EXPECT_EQ(result.iterations, 0U);
  EXPECT_EQ(own.explain("(+ (f (+ (f (+ 1 1)) 1)) 1) = 1.50"),
            (std::vector<std::string>{"@fold (+ (f (+ (f 2) 1)) 1)", "@union (+ (f (+ 5 1)) 1)",
                                      "@fold (+ (f 6) 1)", "@union (+ 1/2 1)", "@fold 3/2"}));
}

TYPED_TEST(EgraphRuleset, FoldingKeepsToTheNodeLimit) {
  grown own{this->backend(), "@fold + add", /*records=*/false};
  own.add("(+ 1 (+ 1 1))");
  EXPECT_EQ(own.saturate({.nodes = 4}).stop, stop_reason::node_limit);
  EXPECT_EQ(own.graph.view().rows(), 3U);
  EXPECT_EQ(own.saturate({.nodes = 5}).stop, stop_reason::saturated);
  EXPECT_EQ(own.graph.view().rows(), 5U);
}

TYPED_TEST(EgraphRuleset, ARefusalLeavesTheHistoryAsItWas) {
  grown own{this->backend(),
            "@fold / div\nswap: (g ?a ?b) => (g ?b ?a)\nself: (/ ?a ?a) => 1\nzero: (/ 0 ?a) => 0",
            true};
  own.add("(/ 0 0)\n(g x y)");
  EXPECT_TRUE(throws(errc::invalid_argument, " and ", [&] { return own.saturate({}); }));
  own.rules.rewrites.pop_back();
  EXPECT_EQ(own.saturate({}).stop, stop_reason::saturated);
  EXPECT_EQ(own.explain("(g y x) = (g x y)"), std::vector<std::string>{"swap (g x y)"});

  own.add("99999999999999999999");
  EXPECT_TRUE(
      throws(errc::limit_exceeded, "'99999999999999999999'", [&] { return own.saturate({}); }));
  own.graph = {};
  EXPECT_TRUE(throws(errc::invalid_argument, "does not end at", [&] { return own.add("x"); }));
}

TYPED_TEST(EgraphRuleset, AHistoryBeginsWithTerms) {
  grown own{this->backend(), "", /*records=*/true};
  own.graph = host_egraph{1, {{0, 0, {}}, {0, 1, {}}}}.load(this->backend()).graph;
  EXPECT_TRUE(throws(errc::invalid_argument, "not terms", [&] { return own.saturate({}); }));
  own.graph = host_egraph{1, {{0, 0, {0}}}}.load(this->backend()).graph;
  EXPECT_TRUE(throws(errc::invalid_argument, "not terms", [&] { return own.saturate({}); }));
}

TYPED_TEST(EgraphRuleset, RefusesMalformedConditionsGoalsAndFolds) {
  using kind = egraph::condition::kind;
  grown own{this->backend(), "r: (f ?a) => ?a", /*records=*/false};
  own.add("x");
  own.rules.rewrites[0].variables.emplace_back("?b");
  const auto refuses = [&](const char* fragment, const saturation_options& options = {}) {
    return throws(errc::invalid_argument, fragment, [&] { return own.saturate(options); });
  };
  const std::vector<egraph::goal> goals{{1, {{0, 0}}}, {0, {{0, 1}}}};
  EXPECT_TRUE(refuses("goals[0]: there is no such class", {.goals = goals}));
  EXPECT_TRUE(refuses("not one tree", {.goals = span{goals}.subspan(1)}));
  own.rules.folds = {{0, egraph::meaning::add}, {0, egraph::meaning::sub}};
  EXPECT_TRUE(refuses("folds[1]"));
  own.rules.folds.clear();
  own.rules.rewrites[0].conditions = {{kind::is_constant, {{{1, 0, true}}}}};
  EXPECT_TRUE(refuses("does not bind '?b'"));
  own.rules.rewrites[0].conditions = {{kind::negation}};
  EXPECT_TRUE(refuses("wrong operands"));
}

TYPED_TEST(EgraphRuleset, SurvivesEachAllocationFailing) {
  if (is_simulated<TypeParam>) GTEST_SKIP() << "lanes make no difference to it";
  EXPECT_TRUE(survives_allocation_failures(this->backend(), [](const TypeParam& backend) {
    return [&backend] {
      grown own{backend, "@fold + add\nr: (f ?a) => (+ ?a 1) if (const ?a)", /*records=*/true};
      const auto goals = own.add("(f 1) = 2");
      const bool is_proved = own.saturate({.goals = goals}).proved[0];
      EXPECT_EQ(own.explain("(f 1) = 2").size(), is_proved ? 2U : 1U);
      return is_proved;
    };
  }));
}

}  // namespace
}  // namespace vyre::test
