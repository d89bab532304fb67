// The call itself, and inputs that are meant to hurt: hubs, cycles, depth, density and a lack of
// memory.
#include <algorithm>
#include <map>
#include <random>

#include "datalog/engines.hpp"
#include "support/effort.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

constexpr const char* on_edges = ".decl edge, out(a: number, b: number) .input edge .output out\n";

class graph_test : public on_engine {
 protected:
  /// `usual` where lanes are real, in an optimised build.
  [[nodiscard]] int sized(int usual, int simulated) const {
    return is_simulated() ? simulated
                          : std::max(simulated, usual / static_cast<int>(slowdown * slowdown));
  }

  void add_edge(std::int32_t from, std::int32_t to) {
    from_.push_back(from);
    to_.push_back(to);
  }

  [[nodiscard]] datalog::model run(const std::string& rules, const datalog::options& asked = {},
                                   bool is_cramped = false) const {
    const auto from = to_device(backend(), from_);
    const auto to = to_device(backend(), to_);
    return evaluate(datalog::compile(on_edges + rules), datalog::facts{}.add("edge", {from, to}),
                    asked, is_cramped);
  }

  /// By a search from each node.
  [[nodiscard]] table closure() const {
    std::multimap<std::int64_t, std::int64_t> targets;
    for (std::size_t edge = 0; edge < from_.size(); ++edge) targets.emplace(from_[edge], to_[edge]);
    table rows;
    for (const std::int64_t source : std::set<std::int64_t>{from_.begin(), from_.end()}) {
      std::set<std::int64_t> reached;
      for (std::vector<std::int64_t> open{source}; !open.empty();) {
        auto [edge, end] = targets.equal_range(open.back());
        for (open.pop_back(); edge != end; ++edge)
          if (reached.insert(edge->second).second) open.push_back(edge->second);
      }
      for (const std::int64_t target : reached) rows.push_back({source, target});
    }
    return rows;
  }

 private:
  std::vector<std::int32_t> from_;
  std::vector<std::int32_t> to_;
};

VYRE_ENGINE_SUITE_OF(Evaluate, graph_test);

TEST_P(Evaluate, ClosesAGraphInEveryFormOfRecursion) {
  std::mt19937 random{5};
  const int nodes = sized(400, 40);
  for (int edge = 0; edge < nodes * 5 / 4; ++edge)
    add_edge(static_cast<int>(random() % nodes) * 3 - 50,
             static_cast<int>(random() % nodes) * 3 - 50);
  const table expected = closure();
  // The last computes its values, so that no dictionary holds them.
  for (const char* step :
       {"out(x, z) :- out(x, y), edge(y, z).", "out(x, z) :- edge(x, y), out(y, z).",
        "out(x, z) :- out(x, y), out(y, z).",
        "out(x, z + 0) :- out(x, y), out(y, z), x != z. out(x, x) :- out(x, y), edge(y, x)."})
    for (const bool is_cramped : {false, true})
      EXPECT_TRUE(rows_of(run(std::string{"out(x, y) :- edge(x, y). "} + step, {},
                              is_cramped)["out"]) == expected)
          << step << is_cramped;
}

TEST_P(Evaluate, FullWordsOfComputedValuesComeOutSorted) {
  const int side = sized(300, 70);
  table expected;
  for (int node = 0; node < side; ++node) {
    add_edge(node, node);
    for (int other = 0; other < side; ++other) expected.push_back({1000 * (node - 9), other - 40});
  }
  const std::string sides = ".decl l, r(n: number) l(1000 * (n - 9)), r(n - 40) :- edge(n, _). ";
  for (const bool is_cramped : {false, true})
    EXPECT_TRUE(rows_of(run(sides + "out(a, b) :- l(a), r(b).", {}, is_cramped)["out"]) ==
                expected);
  // Here the words run along the first column.
  for (std::vector<std::int64_t>& row : expected) std::swap(row[0], row[1]);
  std::ranges::sort(expected);
  EXPECT_TRUE(rows_of(run(sides + "out(b, a + 0) :- l(a), r(b).", {}, true)["out"]) == expected);
}

TEST_P(Evaluate, ACycleThroughAHubBuildsNoProduct) {
  const int spokes = sized(100'000, 300);
  for (int spoke = 1; spoke <= spokes; ++spoke) {
    add_edge(-spoke, 0);
    add_edge(0, spoke);
    add_edge(-spoke, spoke);
  }
  for (const char* rules :
       {"out(a, c) :- edge(a, b), edge(b, c), edge(a, c).",
        ".decl marked(a: number, b: number, mark: number) marked(a, b, a + b) :- edge(a, b).\n"
        "out(x + y + z, c) :- marked(a, b, x), marked(b, c, y), marked(a, c, z)."}) {
    std::string plan;
    EXPECT_EQ(run(rules, {.on_plan = [&](std::string_view text) { plan += text; }})["out"].size,
              spokes);
    EXPECT_NE(plan.find("for the shortest of"), std::string::npos) << plan;
  }
}

TEST_P(Evaluate, DuplicatesTakeNoMemory) {
  const int spokes = sized(2000, 60);
  for (int spoke = 1; spoke <= spokes; ++spoke) add_edge(0, spoke);
  static_cast<void>(run("out(a, a) :- edge(_, a)."));
  const std::uint64_t without_product = backend().peak_bytes();
  EXPECT_EQ(run("out(a % 3, (a + b) % 3) :- edge(hub, a), edge(hub, b).")["out"].size, 9U);
  EXPECT_LT(backend().peak_bytes(), 2 * without_product);
  EXPECT_EQ(rows_of(run("out(n, s) :- n = count : { edge(h, a), edge(h, b), a < b }, s = max a + b "
                        ": { edge(h, a), edge(h, b) }.")["out"]),
            (table{{spokes * (spokes - 1) / 2, 2 * spokes}}));
}

TEST_P(Evaluate, ComparisonsNarrowASortedRelation) {
  const int points = sized(200'000, 200);
  for (int point = 0; point < points; ++point) add_edge(2 * point, 2 * point);
  EXPECT_EQ(run("out(a, b) :- edge(a, _), edge(_, b), a < b, b <= a + 5.")["out"].size,
            2 * points - 3);
}

TEST_P(Evaluate, RulesThatLookQuadraticAreNot) {
  const int size = sized(200'000, 200);
  for (int node = 1; node <= size; ++node) {
    add_edge(0, node);
    add_edge(-node, 0);
  }
  add_edge(1, -1);
  const std::string start = ".decl n, r(x: number) n(x) :- edge(0, x). out(x, x) :- r(x). ";
  const std::pair<const char*, int> cases[]{
      {"r(x) :- n(x), n(y), y > x.", size - 1},
      {"r(x) :- edge(g, x), edge(g, y), edge(g, z), x != y, y != z.", size},
      {"r(x) :- edge(x, y), edge(y, z), edge(z, x).", 3},
      {"r(1). r(x) :- n(x), r(x / 2).", size},
      {"r(1). r(x) :- n(x), y = x % (x + 1), n(y), count : edge(0, y) = 1.", size},
      {"r(0). r(x + 1) :- r(x), r(_), x < 100.", 101}};
  for (const auto& [rules, rows] : cases) EXPECT_EQ(run(start + rules)["out"].size, rows) << rules;
}

TEST_P(Evaluate, RoundsDoNotVisitTheHost) {
  const int rounds = backend().is_host ? sized(1'000'000, 1000) : sized(20'000, 100);
  const std::uint64_t before = backend().telemetry().synchronisations;
  const datalog::model derived =
      run("out(0, 0). out(1, 1). out(n + 1, a + b) :- out(n, a), out(n - 1, b), n < " +
          std::to_string(rounds) + '.');
  EXPECT_LT(backend().telemetry().synchronisations - before, 250U);
  EXPECT_GE(derived.strata.at(0).rounds, rounds);
  ASSERT_EQ(derived["out"].size, rounds + 1);
  std::uint32_t pair[]{0, 1};
  for (int round = 0; round < rounds; ++round) pair[round % 2] = pair[0] + pair[1];
  EXPECT_EQ(to_host(backend(), derived["out"].column(1)).back(),
            static_cast<std::int32_t>(pair[rounds % 2]));
}

TEST_P(Evaluate, NamesTheRelationThatOutgrowsTheBudget) {
  open(is_simulated() ? 100'000 : backend().is_host ? 1'000'000 : 100'000'000);
  add_edge(1, 2);
  EXPECT_TRUE(throws(errc::out_of_budget, "program:2: the relation 'tree' grew to ", [&] {
    return run(
        ".decl tree(n: number) out(n, n) :- tree(n). tree(n) :- edge(n, _). tree(67 * n), tree(67 "
        "* n + 64) :- tree(n).");
  }));
  EXPECT_EQ(backend().bytes_in_use(), 0U);
  EXPECT_EQ(rows_of(run("out(b, a) :- edge(a, b).")["out"]), (table{{2, 1}}));
}

TEST_P(Evaluate, ReportsProgressAndTimesAndCanBeEnded) {
  const std::string rules = "out(0, 0).\nout(n + 1, 0) :- out(n, _), n < 60.";
  std::vector<std::uint64_t> rounds;
  const datalog::model derived = run(
      rules,
      {.sizes_only = true, .time_rules = true, .on_progress = [&](const datalog::progress& now) {
         EXPECT_EQ(now.relations, "out");
         rounds.push_back(now.round);
       }});
  EXPECT_TRUE(rounds.size() > 1 && std::ranges::is_sorted(rounds) && rounds.back() > 0);
  EXPECT_EQ(derived["out"].size, 61U);
  EXPECT_TRUE(
      throws(errc::invalid_argument, "only its size", [&] { return derived["out"].column(0); }));
  ASSERT_EQ(derived.rules.size(), 2U);
  EXPECT_EQ(derived.rules[1].line, 3U);
  EXPECT_GT(derived.rules[1].seconds, derived.rules[0].seconds);
  EXPECT_NEAR(derived.rules[0].seconds + derived.rules[1].seconds, derived.strata[0].seconds, 1e-6);

  const auto end_late = [](const datalog::progress& now) {
    if (now.round > 20) throw std::range_error{"enough"};
  };
  EXPECT_THROW(
      static_cast<void>(run("out(0, 0). out(n + 1, 0) :- out(n, _).", {.on_progress = end_late})),
      std::range_error);
}

TEST_P(Evaluate, TakesColumnsOfAnyIntegerAndChecksThem) {
  const datalog::program rules =
      datalog::compile(".decl r(n: number, u: unsigned, s: symbol) .input r .output r");
  const auto narrow = to_device(backend(), std::vector<std::int8_t>{-1, 1});
  const auto wide = to_device(backend(), std::vector<std::uint64_t>{UINT32_MAX, 0});
  const auto ids = to_device(backend(), std::vector<std::uint16_t>{0, 2});
  const auto with = [&](std::vector<datalog::column> columns) {
    return datalog::facts{}.add("r", std::move(columns));
  };
  const std::vector<std::string> texts{"b", "a", "b"};
  EXPECT_EQ(rows_of(evaluate(rules, with({narrow, wide, ids}))["r"]),
            (table{{-1, UINT32_MAX, 0}, {1, 0, 2}}));
  EXPECT_EQ(rows_of(evaluate(rules, with({ids, ids, ids})
                                        .add("r", {narrow, ids, datalog::column::indices(2)})
                                        .name_symbols(texts))["r"]),
            (table{{-1, 0, 0}, {0, 0, 0}, {1, 2, 1}, {2, 2, 0}}));

  const auto refuses = [&](const char* fragment, const datalog::facts& given) {
    return throws(errc::invalid_argument, fragment, [&] { return evaluate(rules, given); });
  };
  EXPECT_TRUE(refuses("r.n[0]: the column's type cannot hold", with({wide, wide, ids})));
  EXPECT_TRUE(refuses("r.u[0]", with({narrow, narrow, ids})));
  EXPECT_TRUE(refuses("r.s[1]: no symbol has this number",
                      with({ids, ids, ids}).name_symbols(std::vector{"a"})));
  EXPECT_TRUE(refuses("has 3 columns, but its facts have 1", with({ids})));
  EXPECT_TRUE(refuses("unequal length", with({ids, ids, datalog::column::indices(3)})));
  EXPECT_TRUE(refuses("the input 'r' is given no facts", {}));
  EXPECT_TRUE(refuses("the closest is 'r'", datalog::facts{}.add("rr", {})));
  EXPECT_TRUE(throws(errc::invalid_argument, "its symbol 'a' is not among",
                     [&] { return derive(".decl out(s: symbol) out(\"a\")."); }));
  EXPECT_TRUE(throws(errc::invalid_argument, "ask for std::uint32_t",
                     [&] { return evaluate(rules, with({ids, ids, ids}))["r"].column(1); }));
}

}  // namespace
}  // namespace vyre::test
