#include <gtest/gtest.h>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/read_triples.hpp>

#include "support/errors.hpp"

namespace vyre::io {
namespace {

/// Each fact as "relation(head,tail) ".
std::string facts_in(const std::string& text, const table_options& options = {}) {
  const edge_list facts = parse_triples(text, "f", options);
  std::string shown;
  for (std::size_t row = 0; row < facts.sources.size(); ++row) {
    shown.append(facts.kind_names[facts.kinds[row]]);
    shown +=
        '(' + facts.name_of(facts.sources[row]) + ',' + facts.name_of(facts.targets[row]) + ") ";
  }
  return shown;
}

::testing::AssertionResult refuses_facts(const std::string& text, std::string_view fragment) {
  return test::throws(errc::syntax, fragment, [&] { return facts_in(text); });
}

pair_list pairs_in(const std::string& text, const table_options& options = {}) {
  return parse_pairs(text, "e", parse_triples("a r 7", "f").node_names, options);
}

TEST(triples, read_the_same_however_they_were_saved) {
  for (const char* text :
       {"007\tp\t7\n7\tq\ta\n", "\xEF\xBB\xBF\"007\",\"p\",\"7\",\r\n\r\n# note\r\n7, q ,a",
        "Subject Predicate Object\n007 p 7\n7 q a", "id;tail;head;relation\n1;7;007;p\n2;a;7;q"}) {
    EXPECT_EQ(facts_in(text), "p(007,7) q(7,a) ") << text;
  }
  EXPECT_EQ(facts_in("a b p 0.5", {.columns = "head,tail,relation,_"}), "p(a,b) ");
  EXPECT_EQ(facts_in("a p b", {.undirected = true}), "p(a,b) p(b,a) ");
}

TEST(triples, name_a_line_with_the_wrong_number_of_fields) {
  EXPECT_TRUE(refuses_facts("a p b\n\na p", "f:3: split at spaces, the line has 2 fields"));
  EXPECT_TRUE(refuses_facts("a p b\na p b c", "f:2: split at spaces, the line has 4 fields"));
  EXPECT_TRUE(refuses_facts("new york in usa\na p b", "f:1: split at spaces, the line has 4"));
  EXPECT_TRUE(refuses_facts("head,tail,relation\na,b", "f:2: split at ',', the line has 2"));
}

TEST(triples, lose_no_first_fact_as_a_header) {
  EXPECT_TRUE(
      refuses_facts("head\tantonym\ttail\nup\tantonym\tdown", "f:1: this could be a header"));
}

TEST(triples, need_a_relation) {
  EXPECT_TRUE(refuses_facts("head,tail,relation\na,b,", "f:2: field 3 is empty"));
  EXPECT_TRUE(refuses_facts("head,weight,tail\na,1,b", "f:1: this header names no relation"));
  EXPECT_TRUE(refuses_facts("head,tail\na,b", "f:1: this header names no relation"));
  EXPECT_TRUE(test::throws(errc::invalid_argument, "it lists no relation",
                           [] { return facts_in("a p b", {.columns = "head,_,tail"}); }));
}

TEST(pairs, are_numbered_as_the_facts_are) {
  const pair_list pairs = pairs_in("Head,Tail\n7,a\n007,7\n7,a\n");
  EXPECT_EQ(pairs.heads, (std::vector<std::uint32_t>{1, pair_list::unknown, 1}));
  EXPECT_EQ(pairs.tails, (std::vector<std::uint32_t>{0, 1, 0}));
  EXPECT_TRUE(pairs.warnings.empty());
}

TEST(pairs, have_labels_if_a_column_is_named_so) {
  const std::vector<bool> labels{true, false};
  for (const char* text :
       {"head,tail,label\na,7,1\n7,a,0", "Label;Head;Relation;Tail\nTRUE;a;r;7\nFalse;7;r;a",
        ",head,tail,label\n0,a,7,1.0e+00\n1,7,a,-1", "# head tail label\na 7 yes\n7 a no"}) {
    EXPECT_EQ(pairs_in(text).labels, labels) << text;
    EXPECT_EQ(pairs_in(text).heads, (std::vector<std::uint32_t>{0, 1})) << text;
  }
  EXPECT_EQ(pairs_in("a 7 1\n7 a 0", {.columns = "head,tail,label"}).labels, labels);
  EXPECT_EQ(pairs_in("x y label\na 7 1\n7 a 0", {.header = true}).labels, labels);
  EXPECT_TRUE(pairs_in("head,tail,relation\na,7,0").labels.empty());
  for (const char* text :
       {"head,tail,label\na,7,2", "head,tail,label\na,7,", "head,tail,label\na,7"}) {
    EXPECT_TRUE(test::throws(errc::syntax, "e:2: ", [&] { return pairs_in(text); })) << text;
  }
}

TEST(pairs, lose_no_labels_under_another_name) {
  for (const std::string name : {"y", "class", "is_positive"}) {
    EXPECT_TRUE(test::throws(errc::syntax, "e:1: the column '" + name + "' could hold labels",
                             [&] { return pairs_in("head,tail," + name + "\na,7,1\n7,a,0"); }));
  }
  EXPECT_EQ(pairs_in("head,tail,labels\na,7,0").labels, std::vector<bool>{false});
  EXPECT_EQ(pairs_in("head,tail,y\na,7,0", {.columns = "head,tail,_"}).heads.size(), 1U);
  EXPECT_EQ(pairs_in("head,tail,colour\na,7,red").heads.size(), 1U);
}

TEST(pairs, are_not_mistaken_for_triples_or_a_header) {
  EXPECT_TRUE(test::throws(errc::syntax, "e:1: split at spaces, the line has 3 fields",
                           [] { return pairs_in("a r 7"); }));
  EXPECT_EQ(pairs_in("a 7\n7 a", {.header = true}).warnings.size(), 1U);
}

}  // namespace
}  // namespace vyre::io
