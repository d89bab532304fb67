// The compiler against Hyperscan's own test cases and real rule sets, when the data is at hand.
#include <gtest/gtest.h>

#include <cstddef>
#include <filesystem>

#include <vyre/io/read_file.hpp>
#include <vyre/io/rule_list.hpp>
#include <vyre/scan/program.hpp>

#include "conformance.hpp"
#include "simulate.hpp"

namespace vyre::test {
namespace {

class RegexConformance : public ::testing::Test {
 protected:
  void SetUp() override {
    const auto found = scan_data_directory();
    if (!found) GTEST_SKIP() << "VYRE_DATA_DIR does not hold the scan data";
    directory_ = *found;
  }

  [[nodiscard]] const std::filesystem::path& directory() const { return directory_; }

 private:
  std::filesystem::path directory_;
};

TEST_F(RegexConformance, EveryCaseHasHyperscansEnds) {
  std::size_t cases = 0;
  std::size_t departures = 0;
  for (const conformance_pattern& pattern : load_conformance(directory())) {
    SCOPED_TRACE(pattern.rule.pattern + '/' + pattern.rule.flags);
    const scan::program program = scan::compile({pattern.rule});
    for (const conformance_case& each : pattern.cases) {
      end_list ends;
      for (const auto& match : simulate(program, each.input)) ends.push_back(match.first);
      if (each.unicode_departure) {
        EXPECT_NE(ends, each.ends);
        ++departures;
      } else {
        EXPECT_EQ(ends, each.ends) << each.input;
      }
      ++cases;
    }
  }
  EXPECT_EQ(cases, 7868U);
  EXPECT_EQ(departures, 2U);
}

TEST_F(RegexConformance, EveryRuleSetCompiles) {
  std::size_t sets = 0;
  for (const auto& entry : std::filesystem::directory_iterator{directory()}) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() != ".rules") continue;
    io::rule_list list;
    list.add_file(io::read_file(file), file.string());
    const scan::program program = scan::compile(list.rules());
    for (const scan::detail::id_rules& unit : program.contents().by_rank) {
      EXPECT_NE(unit.ends.size(), 0U) << file << ", rule " << unit.indices[0];
    }
    ++sets;
  }
  EXPECT_GE(sets, 10U);
}

}  // namespace
}  // namespace vyre::test
