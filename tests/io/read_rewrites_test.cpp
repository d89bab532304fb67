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
      {"r: x => y if z", "11: 'if z' follows"},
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
