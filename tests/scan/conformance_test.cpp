// Hyperscan's own test cases, through each engine that takes the pattern.
#include "regex/conformance.hpp"

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "any_scanner.hpp"
#include "in_pieces.hpp"
#include "in_records.hpp"
#include "support/backends.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(ScanConformance);

/// Returns the number of patterns that the engine took. It is offered one in `sampling`.
template <class Backend>
std::size_t check_engine(const Backend& backend, const std::vector<conformance_pattern>& patterns,
                         plan_choice plan, std::size_t sampling) {
  std::size_t taken = 0;
  for (std::size_t index = static_cast<std::size_t>(plan.engine) % sampling;
       index < patterns.size(); index += sampling) {
    const conformance_pattern& pattern = patterns[index];
    const tuning policy = is_simulated<Backend> || index % 2 == 0 ? tuning::tiny : tuning::standard;
    const scan::program program = scan::compile({pattern.rule});
    const auto scanner = make_scanner_if_it_fits(
        backend, program, {plan.engine, index % 3 * 16, plan.filter}, policy);
    if (!scanner) continue;
    ++taken;
    SCOPED_TRACE(describe(plan) + ": /" + pattern.rule.pattern + '/' + pattern.rule.flags);
    const auto stream = open_stream(*scanner);
    std::mt19937_64 random{index};
    pieces records;
    std::vector<match_list> by_record;
    for (const conformance_case& each : pattern.cases) {
      if (each.unicode_departure) continue;
      match_list expected;
      for (const std::uint64_t end : each.ends) expected.emplace_back(end, pattern.rule.id);
      EXPECT_EQ(matches_in(backend, *scanner, each.input, index % 5), expected) << each.input;
      records.push_back(each.input);
      by_record.push_back(expected);
      // Each piece costs a whole pipeline, which is slow to emulate.
      if (is_simulated<Backend> && records.size() > 1) continue;
      const pieces cut = cut_at_random(each.input, 1, random());
      EXPECT_EQ(matches_in(backend, *stream, cut), expected) << ::testing::PrintToString(cut);
    }
    if (const auto columns = open_records(*scanner)) {
      expect_records(backend, *columns, program, records, by_record, index);
    }
  }
  return taken;
}

TYPED_TEST(ScanConformance, EveryCaseWithEachEngineThatApplies) {
  const auto directory = scan_data_directory();
  if (!directory) GTEST_SKIP() << "VYRE_DATA_DIR does not hold the scan data";
  const std::vector<conformance_pattern> patterns = load_conformance(*directory);
  const std::size_t sampling = slowdown * (is_simulated<TypeParam> ? 24 : 1);
  for (const plan_choice plan : every_plan) {
    const std::size_t taken = check_engine(this->backend(), patterns, plan, sampling);
    EXPECT_GE(taken, patterns.size() / sampling / 2) << describe(plan);
  }
}

}  // namespace
}  // namespace vyre::test
