#include <gtest/gtest.h>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/io/read_graph.hpp>
#include <vyre/io/read_triples.hpp>

#include "support/errors.hpp"

namespace vyre::io {
namespace {

std::string statements_in(const std::string& text, const table_options& options = {}) {
  const edge_list graph = parse_graph(text, "g", options);
  std::string shown;
  for (std::size_t edge = 0; edge < graph.sources.size(); ++edge) {
    shown.append(graph.name_of(graph.sources[edge])).append(" ");
    shown.append(graph.kind_names[graph.kinds[edge]]).append(" ");
    shown.append(graph.name_of(graph.targets[edge])).append(";");
  }
  return shown;
}

std::string object_name(const std::string& written) {
  return parse_triples("<s> <p> " + written + " .", "f").name_of(1);
}

TEST(ntriples, are_known_by_their_first_statement_however_it_is_spaced) {
  for (const char* text :
       {"<a> <p> _:b.c .\n_:b.c <q> \"x, #y\"@en .\n", "<a><p>_:b.c.\n_:b.c<q>\"x, #y\"@en.",
        "#note\r\n\t<a>\t<p>\t_:b.c\t.\t#<x> <y> <z> .\r\n\r\n_:b.c <q> \"x, #y\" @en .#",
        "\xEF\xBB\xBF<a> <p> _:b.c . # one\r_:b.c <q> \"x, #y\"@en .\n"}) {
    EXPECT_EQ(statements_in(text), "<a> <p> _:b.c;_:b.c <q> \"x, #y\"@en;") << text;
  }
  EXPECT_EQ(statements_in("<a> <p> <b> .", {.columns = "to,kind,from,_"}), "<b> <p> <a>;");
  EXPECT_EQ(statements_in("<a>\t<p>\t<b>\t.\n<b>\trdf:type\t<c>\t.",
                          {.columns = "from,kind,to,_", .separator = '\t'}),
            "<a> <p> <b>;<b> rdf:type <c>;");
  EXPECT_EQ(statements_in("<init>\t<clinit>\tcalls"), "<init> calls <clinit>;");
  EXPECT_EQ(parse_pairs("<b> <p> <a> .", "e", parse_triples("<a> <p> <b> .", "f").node_names).heads,
            std::vector<std::uint32_t>{1});
}

TEST(ntriples, give_equal_terms_one_name) {
  EXPECT_EQ(object_name(R"(<\u0061\U0001F600\u0020\u003e>)"), R"(<a😀\u0020\u003E>)");
  EXPECT_EQ(object_name(R"("\uD83D\uDE00\'\u0022\u000a\u005C")"), R"("😀'\"\n\\")");
  EXPECT_EQ(object_name(std::string{"\"\t\x7F"} + '\0' + '"'), R"("\t\u007F\u0000")");
  EXPECT_EQ(object_name(R"("a"@DE-ch-1996)"), R"("a"@de-ch-1996)");
  EXPECT_EQ(object_name(R"("a"^^<http://www.w3.org/2001/XMLSchema#string>)"), R"("a")");
  EXPECT_EQ(object_name(R"("01" ^^ <\u0069nt>)"), R"("01"^^<int>)");
  const edge_list graph = parse_graph(R"(<a> <p> "x"@en .)", "g");
  EXPECT_EQ(graph.node_named(R"("\u0078"@EN)"), 1U);
  EXPECT_EQ(graph.node_named("a"), 0U);
  EXPECT_EQ(graph.kind_named("p"), 0U);
}

TEST(ntriples, name_a_random_literal_by_its_characters_alone) {
  const std::vector<std::vector<std::string>> spellings{{"a", R"(\u0061)", R"(\U00000061)"},
                                                        {"é", R"(\u00e9)", R"(\u00E9)"},
                                                        {"\t", R"(\t)", R"(\u0009)"},
                                                        {R"(\\)", R"(\u005c)"},
                                                        {R"(\")", R"(\u0022)"},
                                                        {"t", R"(\u0074)"}};
  std::mt19937 random{1};
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<std::size_t> characters[2];
    std::string texts[2];
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t left = random() % 3; left != 0; --left) {
        const auto& ways = spellings[characters[side].emplace_back(random() % spellings.size())];
        texts[side] += ways[random() % ways.size()];
      }
    }
    ASSERT_EQ(object_name('"' + texts[0] + '"') == object_name('"' + texts[1] + '"'),
              characters[0] == characters[1])
        << texts[0] << ' ' << texts[1];
  }
}

TEST(ntriples, name_the_line_of_a_bad_statement) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"("s" <p> <o> .)", "the subject is neither"},
           {"<s> _:p <o> .", "the predicate is not"},
           {"<s> <p> 7 .", "the object is no"},
           {"<s> <p> <o>", "no dot follows"},
           {"<s> <p> <o> <graph> .", "no dot follows"},
           {"<s> <p> _:a:b .", "no dot follows"},
           {"<s> <p> <o> . <s> <p> <o> .", "text follows the dot"},
           {"<s> <p> <o o> .", "an IRI cannot hold ' '"},
           {"<s> <p> <o", "an IRI is not closed"},
           {R"(<s> <p> <\t> .)", R"('\t' is no escape)"},
           {R"(<s> <p> "\u12" .)", R"('\u12" ' is no escape)"},
           {R"(<s> <p> "\uD800" .)", R"('\uD800' is no escape)"},
           {R"(<s> <p> "\U00110000" .)", R"('\U00110000' is no escape)"},
           {R"(<s> <p> "o\" .)", "a literal is not closed"},
           {R"(<s> <p> "o"@en- .)", "the language tag"},
           {R"(<s> <p> "o"^^int .)", "no IRI follows"},
           {"<s> <p> _:-a .", "a blank node has no label"},
           {"<s> <p> \"caf\xE9\" .", "a term is not UTF-8"}}) {
    const std::string text = "<a> <p> <b> .\n\n" + line;
    EXPECT_TRUE(
        test::throws(errc::syntax, "g:3: " + cause, [&] { return parse_graph(text, "g"); }));
  }
  EXPECT_TRUE(test::throws(errc::syntax, "g:1: the object is no",
                           [] { return parse_graph("<s> <p> o .", "g"); }));
  EXPECT_TRUE(test::throws(errc::syntax, "g.NT.gz:1: the subject is neither",
                           [] { return parse_graph("s p o", "g.NT.gz"); }));
}

}  // namespace
}  // namespace vyre::io
