// Facts in Soufflé's format.
#include <gtest/gtest.h>

#include <vyre/io/read_datalog.hpp>

#include "support/errors.hpp"

namespace vyre::test {
namespace {

/// Each field and then `|`, and `;` after a row.
std::string respelled(const std::string& columns, const std::string& text,
                      std::string_view delimiter = "\t") {
  const datalog::program rules = datalog::compile(".decl r(" + columns + ')');
  const datalog::declaration& relation = rules.relations()[0];
  io::name_table symbols;
  const io::host_relation read = io::parse_facts(text, "r.facts", relation, delimiter, symbols);
  std::string spelled;
  for (std::size_t row = 0; row < read.rows; ++row, spelled += ';') {
    for (std::size_t column = 0; column < read.columns.size(); ++column, spelled += '|') {
      const std::uint32_t bits = read.columns[column][row];
      spelled += relation.column_types[column] == datalog::column_type::symbol
                     ? std::string{symbols[bits]}
                     : std::to_string(static_cast<std::int32_t>(bits));
    }
  }
  return spelled;
}

constexpr const char* symbol_and_number = "s: symbol, n: number";

TEST(ReadFacts, QuotesHashesAndBlanksAreData) {
  EXPECT_EQ(respelled(symbol_and_number, "\"a\"\t1\n# b\t-2\n c \t +3 \n\t0x10"),
            "\"a\"|1|;# b|-2|; c |3|;|16|;");
  EXPECT_EQ(respelled("s: symbol", "a\n\nb\n"), "a|;|;b|;");
  EXPECT_EQ(respelled("s: symbol, t: symbol", "\t\n\na\t\n"), "||;a||;");
  EXPECT_EQ(respelled("", "()\n"), ";");
  EXPECT_EQ(respelled("", ""), "");
  EXPECT_EQ(respelled(symbol_and_number, "a:b::4\n", "::"), "a:b|4|;");
}

TEST(ReadFacts, HowAFileWasSavedChangesNothing) {
  using namespace std::string_literals;
  for (const std::string& saved : {"a\t1\r\nb\t2\r\n\r\n"s,
                                   "\xEF\xBB\xBF"
                                   "a\t1\n\n\xEF\xBB\xBF"
                                   "b\t2"s,
                                   "a\t1\rb\t2\r"s, "a\t1\t\t\nb\t2\t\n\t\t\n"s,
                                   "\xFF\xFE"
                                   "a\0\t\0"
                                   "1\0\n\0"
                                   "b\0\t\0"
                                   "2\0"s})
    EXPECT_EQ(respelled(symbol_and_number, saved), "a|1|;b|2|;");
}

TEST(ReadFacts, AMalformedRowIsRefusedAtItsLine) {
  const std::pair<const char*, const char*> faults[]{
      {"a,1", "this line has 1 field, but 'r' has 2 columns"},
      {"a\t1\t2", "this line has 3 fields"},
      {"a\t", "'' is no number"},
      {"a\t1.0", "'1.0' is no number"},
      {"a\t2147483648", "'2147483648' is no number"}};
  for (const auto& [line, cause] : faults)
    EXPECT_TRUE(throws(errc::syntax, "r.facts:3: " + std::string{cause}, [&own = line] {
      return respelled(symbol_and_number, "a\t1\n\n" + std::string{own});
    }));
  EXPECT_TRUE(
      throws(errc::syntax, "'-1' is no unsigned", [] { return respelled("u: unsigned", "-1"); }));
  EXPECT_TRUE(throws(errc::syntax, "remove any header",
                     [] { return respelled(symbol_and_number, "s\tn\n"); }));
  EXPECT_TRUE(throws(errc::syntax, "write ()", [] { return respelled("", "true"); }));
}

}  // namespace
}  // namespace vyre::test
