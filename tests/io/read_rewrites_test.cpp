// Rewrites and terms as text: what they parse to, what is refused and where, and the way back.
#include <gtest/gtest.h>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include <vyre/io/read_rewrites.hpp>
#include <vyre/io/term_writer.hpp>

#include "support/errors.hpp"

namespace vyre::io {
namespace {

using pattern_nodes = std::vector<egraph::pattern_node>;

std::string reprinted(const std::string& text) {
  name_table operators;
  const host_egraph graph = parse_terms(text, "f", operators);
  term_writer writer{graph, graph.classes, operators};
  std::string printed = writer.text(graph.roots.at(0));
  EXPECT_EQ(writer.length(graph.roots[0]), printed.size());
  return printed;
}

std::string nested(std::size_t depth) {
  std::string text;
  for (std::size_t level = 0; level < depth; ++level) text += "(f ";
  return text.append("x").append(depth, ')');
}

TEST(read_rewrites, gives_both_directions_over_shared_operators) {
  name_table operators;
  const auto rewrites = parse_rewrites(
      "\xEF\xBB\xBF# laws\r\n\r\n one : (+ ?a 0)=>?a # why\r\nswap:(+ ?a ?b) <=> (=> ?b \"?a\" ?a)",
      "f", operators);
  ASSERT_EQ(rewrites.size(), 3U);
  EXPECT_EQ(rewrites[0].name, "one");
  EXPECT_EQ(rewrites[0].left, (pattern_nodes{{0, 2, false}, {0, 0, true}, {1, 0, false}}));
  EXPECT_EQ(rewrites[0].right, (pattern_nodes{{0, 0, true}}));
  EXPECT_EQ(rewrites[1].right,
            (pattern_nodes{{2, 3, false}, {1, 0, true}, {3, 0, false}, {0, 0, true}}));
  EXPECT_EQ(rewrites[2].name, "swap-rev");
  EXPECT_EQ(rewrites[2].left, rewrites[1].right);
  EXPECT_EQ(rewrites[2].right, rewrites[1].left);
  EXPECT_EQ(rewrites[2].variables, (std::vector<std::string>{"?a", "?b"}));

  const host_egraph graph = parse_terms("(+ 0 y)\n0\n", "f", operators);
  EXPECT_EQ(graph.operators, (std::vector<std::uint32_t>{4, 1, 0, 1}));
  EXPECT_EQ(graph.children, (std::vector<std::uint32_t>{1, 0}));
  EXPECT_EQ(graph.roots, (std::vector<std::uint32_t>{2, 3}));
}

TEST(read_rewrites, takes_directives_anywhere_and_guards_both_ways) {
  using kind = egraph::condition::kind;
  name_table operators;
  const egraph::ruleset rules = parse_ruleset(
      "@cost 0.5 2 ; r: a => b\r\nr: (f ?a) <=> (g ?b) if(= ?b (h ?a)) (or (< ?a 0) (not (const "
      "?b))) # why\n"
      "  @fold\t\"a b\" neg\n@fold \"a b\" sub\n@prune;\n",
      "f", operators);
  ASSERT_EQ(rules.rewrites.size(), 2U);
  EXPECT_TRUE(rules.prunes && rules.rewrites[1].is_reverse);
  const std::vector<egraph::condition>& guards = rules.rewrites[1].conditions;
  ASSERT_EQ(guards.size(), 2U);
  EXPECT_EQ(guards[0].operands,
            (std::vector<pattern_nodes>{{{1, 0, true}}, {{2, 1}, {0, 0, true}}}));
  EXPECT_EQ(guards[1].parts.at(0).test, kind::less);
  EXPECT_EQ(guards[1].parts.at(1).parts.at(0).test, kind::is_constant);
  ASSERT_EQ(rules.folds.size(), 2U);
  EXPECT_EQ(operators[rules.folds[1].op], "a b");
  EXPECT_EQ(rules.folds[1].meaning, egraph::meaning::sub);
  EXPECT_EQ(rules.cost_table(operators.size()).at(operators.at("1/2", "operator")), 2);
}

TEST(read_rewrites, refuses_a_directive_or_a_guard_at_its_column) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"@fold +", "8: there is no meaning"},
      {"@fold + add sub", "13: 'sub' follows the directive"},
      {"@fold (+ ?a ?b) add", "8: the operator is a pattern"},
      {"@cost x -1", "9: '-1' is no cost"},
      {"@cost x nan", "9: 'nan' is no cost"},
      {"@cost x inf", "9: 'inf' is no cost"},
      {"@prunes", "1: '@prunes' is no directive"},
      {"r: ?a => x if", "14: there is no guard"},
      {"r: ?a => x (const ?a)", "12: '(const ?a)' follows the right side"},
      {"r: ?a => x if (not (const ?a) (const ?a))", "16: 'not' has 2 operands"},
      {"r: ?a => x if ?a", "15: '?a' is no guard"},
      {"r: ?a => x if (< (f ?a) 1)", "19: only variables and numbers"},
      {"r: ?a => x if (= ?b ?c)", "18: the variable '?b' is not bound"},
      {"r: (f ?a ?b) <=> ?a if (const ?b)", "31: the variable '?b' is not bound by the right"}};
  for (const auto& each : cases) {
    name_table operators;
    EXPECT_TRUE(test::throws(errc::syntax, "f:1: column " + each.second,
                             [&] { return parse_ruleset(each.first, "f", operators); }));
  }
  name_table operators;
  EXPECT_TRUE(
      test::throws(errc::syntax, "f:2: column 9: with as many operands, '-' already means sub",
                   [&] { return parse_ruleset("@fold - sub\n@fold - add", "f", operators); }));
  EXPECT_TRUE(test::throws(errc::syntax, "f:2: column 7: '0.5' already has another cost", [&] {
    return parse_ruleset("@cost 1/2 1\n@cost 0.5 2\n@fold + add", "f", operators);
  }));
  EXPECT_TRUE(test::throws(errc::syntax, "cannot hold a directive",
                           [&] { return parse_rewrites("@prune", "f", operators); }));
}

TEST(read_rewrites, takes_goals_and_unions_only_as_a_problem) {
  name_table operators;
  const problem read = parse_problem("= = (= a b) ; why\n@union (f x) y\n@union\n", "f", operators);
  EXPECT_EQ(read.terms.roots, (std::vector<std::uint32_t>{0, 4}));
  EXPECT_EQ(read.statements.at(0).text, "= = (= a b)");
  EXPECT_EQ(term_text(read.goals.at(0).right, operators), "(= a b)");
  EXPECT_EQ(read.unions.at(0).one, 2U);
  EXPECT_EQ(read.unions.at(0).other, 3U);
  for (const char* text : {"a =", "a == b", "a = b = c", "a = ?b", "@union a", "@union a b c"})
    EXPECT_TRUE(test::throws(errc::syntax, "f:1: column", [&] {
      return parse_problem(text, "f", operators);
    })) << text;
  EXPECT_TRUE(test::throws(errc::syntax, "follows the term",
                           [&] { return parse_terms("a = b", "f", operators); }));
}

TEST(read_rewrites, refuses_a_rewrite_at_its_column) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"r: (f ?a) => (g ?b)", "17: the variable '?b' is not bound by the left"},
      {"r: (f ?a ?b) <=> ?a", "10: the variable '?b' is not bound by the right"},
      {"é: (f ?a => (g ?a)", "4: this '(' is never closed"},
      {"r: (f ?a)) => ?a", "10: this ')' closes nothing"},
      {"r: (f ?a) => ?a)", "16: this ')' closes nothing"},
      {"r: (?f x) => x", "5: the variable '?f' stands for an operator"},
      {"r: ((f) x) => x", "5: a list must start"},
      {"r: x => ()", "10: a list must start"},
      {"r: x -> y", "6: => or <=> must follow"},
      {"r: => y", "4: an arrow stands"},
      {"r: x =>", "8: there is no right side"},
      {"r: x => ;y", "9: there is no right side"},
      {"r: x => y or z", "11: 'or z' follows"},
      {"(: ?a) => ?a", "1: the line does not start with a name"},
      {"r: \"(f ?a)\" => \"?a\"", "4: the whole left side is in quotes"},
      {"r: x => (f \"y)", "12: this quote is never closed"}};
  for (const auto& each : cases) {
    name_table operators;
    EXPECT_TRUE(test::throws(errc::syntax, "f:2: column " + each.second,
                             [&] { return parse_rewrites("#\n" + each.first, "f", operators); }));
  }
  name_table operators;
  EXPECT_TRUE(
      test::throws(errc::limit_exceeded, "f:1: column 393: the right side has more than 128",
                   [&] { return parse_rewrites("r: x => " + nested(128), "f", operators); }));
  EXPECT_EQ(parse_rewrites("r: x => " + nested(127), "f", operators).at(0).right.size(), 128U);
}

TEST(read_rewrites, a_semicolon_outside_a_list_starts_a_comment) {
  for (const char* text : {";note\nx", " ;; (\nx ; y", "x;note", "x;", "\"x\";note", "(x);note"}) {
    EXPECT_EQ(reprinted(text), "x") << text;
  }
  EXPECT_EQ(reprinted("(; a b;c) ; sequence"), "(; a b;c)");

  name_table operators;
  const auto rewrites = parse_rewrites(";old: x => y\nzero: (* ?a 0) => 0;\n", "f", operators);
  ASSERT_EQ(rewrites.size(), 1U);
  EXPECT_EQ(rewrites[0].right, (pattern_nodes{rewrites[0].left.back()}));
}

TEST(read_terms, refuses_a_term_at_its_column) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"(f ?a)", "f:1: column 4: a term cannot hold the variable '?a'"},
      {"f x", "f:1: column 3: 'x' follows the term"},
      {"(f\n x)", "f:1: column 1: this '(' is never closed"},
      {"(f \"a\"b)", "f:1: column 7: text follows a closing quote"},
      {"(é x\u200B)", "f:1: column 5: a name has an invisible character"},
      {"x\n\x1A", "f:2: column 1: a name has an invisible character"},
      {"(f \xE9)", "f:1: this line is not valid UTF-8"}};
  for (const auto& each : cases) {
    EXPECT_TRUE(test::throws(errc::syntax, each.second, [&] { return reprinted(each.first); }));
  }
}

TEST(term_writer, prints_what_was_read) {
  EXPECT_EQ(reprinted("( f\t(g)(h \"x\" #t) \"a\\b c\" )"), R"((f g (h x "#t") "a\\b c"))");
  for (const char* quoted : {"\"\uFEFFx\"", "\"a\u00A0b\"", "\"a\u200B\""}) {
    EXPECT_EQ(reprinted(quoted), quoted);
  }
  EXPECT_EQ(reprinted("\u00A0\n\u3000; note\n\u2003(f\u00A0à\u202Fx)\u00A0"), "(f à x)");
  EXPECT_EQ(reprinted(nested(100'000)), nested(100'000));
}

TEST(term_writer, any_name_reads_back) {
  constexpr std::string_view alphabet{"ax0 ()\"\\?#;\n\r\t\0", 15};
  std::mt19937 random{1};
  const host_egraph leaf{1, {0}, {0}, {0, 0}, {}, {0}};
  for (int round = 0; round < 2000; ++round) {
    std::string name(random() % 5, ' ');
    for (char& each : name) each = alphabet[random() % alphabet.size()];
    name_table operators;
    operators.add(name);
    const std::string text = term_writer{leaf, leaf.classes, operators}.text(0);
    EXPECT_EQ(parse_terms(text, "f", operators).operators, leaf.operators) << text;
  }
}

TEST(term_writer, refuses_a_huge_tree_and_a_cycle) {
  name_table operators;
  operators.add("f");
  host_egraph graph{1, {0}, {0}, {0, 0}, {}, {}};
  for (std::uint32_t level = 1; level <= 200; ++level) {
    graph.classes.push_back(graph.class_count++);
    graph.operators.push_back(0);
    graph.children.insert(graph.children.end(), 2, level - 1);
    graph.child_offsets.push_back(2 * level);
  }
  term_writer writer{graph, graph.classes, operators};
  EXPECT_TRUE(test::throws(errc::limit_exceeded, "more than 268435456 bytes",
                           [&] { return writer.text(200); }));
  EXPECT_EQ(writer.text(2), "(f (f f f) (f f f))");

  graph.children[0] = 2;
  term_writer cyclic{graph, graph.classes, operators};
  EXPECT_TRUE(
      test::throws(errc::invalid_argument, "no finite term", [&] { return cyclic.text(3); }));
}

}  // namespace
}  // namespace vyre::io
