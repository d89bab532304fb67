// Which rules the planner puts behind the filter, and on which literals.
#include <gtest/gtest.h>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "scan/large_device.hpp"
#include "scan/plan/planner.hpp"

namespace vyre::scan::detail {
namespace {

struct filter_planned {
  explicit filter_planned(const std::vector<rule>& list, filter use = filter::on)
      : rules{compile(list)}, chosen{rules.contents(), large_device, {.filter = use}} {}

  program rules;
  plan chosen;
};

using literals = std::set<std::string>;

/// Those of the first rule.
literals factors_of(const std::vector<rule>& rules) {
  const filter_planned made{rules};
  literals found;
  if (made.chosen.filter == std::nullopt) return found;
  const factor_set& set = made.chosen.filter->factors;
  for (const factor& each : set.factors) {
    std::string text;
    for (const letter one : set.letters_of(each)) text += static_cast<char>(one.byte);
    if (each.cut != factor::wakes_sweeps && each.found.rank() == 0) found.insert(text);
  }
  return found;
}

TEST(Factors, AreTheRarestLiteralsThatEveryMatchHolds) {
  EXPECT_EQ(factors_of({{0, "e.*Quiz.*t"}}), literals{"Quiz"});
  EXPECT_EQ(factors_of({{0, "(cat|horse).+"}}), (literals{"cat", "horse"}));
  EXPECT_EQ(factors_of({{0, "gh[op]_.{9}"}}), (literals{"gho_", "ghp_"}));
  EXPECT_EQ(factors_of({{0, "(Quizzical)?.ten."}}), literals{"ten"});
  EXPECT_EQ(factors_of({{0, "one.+"}, {0, ".+two"}}), (literals{"one", "two"}));
  EXPECT_EQ(factors_of({{0, ".(cat|dog)+"}}), literals{});
  EXPECT_EQ(factors_of({{0, "cat|.."}}), literals{});
}

TEST(Factors, AvoidWhatManyRulesHold) {
  std::vector<rule> rules{{0, "Quiz.+ Build/Kernel"}};
  EXPECT_EQ(factors_of(rules).count("Quiz"), 0U);
  for (std::uint32_t id = 1; id < 50; ++id) {
    rules.push_back({id, "model" + std::to_string(id) + ".+ Build/Kernel"});
  }
  EXPECT_EQ(factors_of(rules), literals{"Quiz"});
}

TEST(Factors, AreNotRareForEndingInADigit) {
  std::vector<rule> rules{{0, "Quiz;.{1,200}Version/[0-9]"}};
  for (std::uint32_t id = 1; id < 50; ++id)
    rules.push_back({id, "model" + std::to_string(id) + ".{1,200}Version/[0-9]"});
  EXPECT_EQ(factors_of(rules), literals{"Quiz;"});
}

TEST(Factors, AreNotRareForBeingPadding) {
  EXPECT_EQ(factors_of({{0, "--------.{9}tax"}}), literals{"tax"});
}

TEST(Factors, ComeAfterALongGapUnlessThatIsCommon) {
  EXPECT_EQ(factors_of({{0, "X-Quiz-Header:.*Zq71"}}), literals{"Zq71"});
  EXPECT_EQ(factors_of({{0, "X-Quiz-Header:.*te"}}), literals{"X-Quiz-Header:"});
}

TEST(Factors, OnlyRareOnesAreWorthTheFilter) {
  std::vector<rule> rules{{0, "e[a-z]{3}"}};
  EXPECT_EQ(filter_planned(rules, filter::automatic).chosen.filter, std::nullopt);
  for (std::uint32_t id = 1; id < 50; ++id) {
    rules.push_back({id, "token" + std::to_string(id) + "=.{0,40}[0-9a-f]{32}"});
  }
  const filter_planned many{rules, filter::automatic};
  ASSERT_NE(many.chosen.filter, std::nullopt);
  EXPECT_EQ(many.chosen.filter->rules().size(), 49U);
  EXPECT_EQ(filter_planned(rules, filter::off).chosen.filter, std::nullopt);
}

TEST(Factors, ShortWordsDoNotCostLongPhrasesTheFilter) {
  std::vector<rule> rules{{0, "of"}, {1, "the"}};
  for (std::uint32_t id = 2; id < 500; ++id) {
    rules.push_back(
        {id, (id % 2 == 0 ? "\\b" : "") + std::to_string(id * 7'654'321U) + "-quizzes"});
  }
  const filter_planned made{rules, filter::automatic};
  ASSERT_NE(made.chosen.filter, std::nullopt);
  EXPECT_GE(made.chosen.filter->rules().size(), 498U);
}

TEST(Factors, CountedGapsAddNoStates) {
  // The second rule's rows begin where the first's end.
  const auto entries_for = [](const std::string& gap) {
    const program rules = compile({{0, "Quizzical" + gap + "b" + gap + "c"}, {1, "Zigzag.+d"}});
    return tables_for(rules, {.filter = filter::on})
        .filter.value()
        .data.factors[1]
        .ahead.first_entry;
  };
  EXPECT_EQ(entries_for(".{1,900}"), entries_for(".{1,9}"));
}

TEST(Factors, ALongCountHasStatesAllTheWay) {
  const program rules = compile({{0, R"(Quizzical:\s*[^\n]{400})"}});
  const scan_plan<std::uint32_t> made = tables_for(rules, {.filter = filter::on});
  const filter_data& data = made.filter.value().data;
  const table_start& table = data.factors[0].ahead;
  std::uint32_t entry = std::uint32_t{table.state} << flag_bits;
  for (const char byte : ("Quizzical: " + std::string(400, 'x')).substr(table.skipped)) {
    ASSERT_GT(entry >> flag_bits, unbuilt_state);
    entry = data.entries[table.row_of(entry >> flag_bits) +
                         data.columns_of(table)[static_cast<unsigned char>(byte)]];
  }
  EXPECT_NE(entry & accept_flag, 0U);
}

}  // namespace
}  // namespace vyre::scan::detail
