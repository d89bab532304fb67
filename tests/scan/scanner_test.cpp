// The scanner's contract with its caller: synchronisations, memory, the caller's buffer and errors.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "any_scanner.hpp"
#include "guarded_text.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"
#include "support/limited_resource.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(Scanner);

scan::program log_rules() {
  return scan::compile({{1, "ERROR.*timeout"}, {2, R"(\d+\.\d+\.\d+\.\d+)"}, {3, "error", "iH"}});
}

constexpr std::string_view log_line = "ERROR 10.0.0.12 timeout, error\n";

match_list log_matches() {
  return {{5, 3}, {14, 2}, {15, 2}, {23, 1}};
}

TYPED_TEST(Scanner, FindAllAndCountSynchroniseOnceAndBringBackOnlyTheTotal) {
  const auto& backend = this->backend();
  const auto scanner = make_scanner(backend, log_rules());
  const device_text text{backend, log_line};
  const telemetry before = backend.telemetry();
  const buffer<scan::match> list = scanner->find_all(text);
  EXPECT_EQ(scanner->count(text), 4U);
  const telemetry used = backend.telemetry() - before;
  EXPECT_EQ(used.synchronisations, 2U);
  EXPECT_EQ(used.bytes_to_host, 64U);
  EXPECT_EQ(used.bytes_to_device, 0U);
  const auto plan = scanner->plan();
  const bool sweeps = std::ranges::any_of(plan, [](const auto& group) {
    return group.filtered || group.engine == scan::engine::lazy_dfa;
  });
  EXPECT_EQ(used.allocations, sweeps ? 3U : 2U) << "the scratch memory, the list and the states";
  EXPECT_EQ(pairs_of(backend, list.view()), log_matches());
}

TYPED_TEST(Scanner, AsyncWritesTheWholeListOrNothing) {
  const auto& backend = this->backend();
  const auto scanner = make_scanner(backend, log_rules());
  const device_text text{backend, log_line};
  const std::vector<scan::match> untouched(5, {99, 99});
  buffer<scan::match> list = to_device(backend, untouched);
  buffer<scan::scan_status> status{backend, 1};
  EXPECT_TRUE(throws(errc::invalid_argument, "reserve()",
                     [&] { scanner->find_all_async(text, list.view(), status.data()); }));

  scanner->reserve({1000});
  const telemetry before = backend.telemetry();
  scanner->find_all_async(text, list.view().first(3), status.data());
  const telemetry used = backend.telemetry() - before;
  EXPECT_EQ(
      used.synchronisations + used.allocations + used.transfers_to_host + used.transfers_to_device,
      0U);
  EXPECT_EQ(to_host(backend, status).front(), (scan::scan_status{4, 0}));
  EXPECT_EQ(to_host(backend, list), untouched);

  scanner->find_all_async(text, list.view().first(4), status.data());
  EXPECT_EQ(to_host(backend, status).front(), (scan::scan_status{4, 4}));
  match_list expected = log_matches();
  expected.emplace_back(99, 99);
  EXPECT_EQ(pairs_of(backend, list.view()), expected);
}

TYPED_TEST(Scanner, AReservationServesEveryShorterText) {
  const auto& backend = this->backend();
  const std::size_t longest = is_simulated<TypeParam> ? 5'000 : 600'000;
  const auto scanner = make_scanner(backend, scan::compile({{1, "^(aa)*"}}));
  scanner->reserve({longest});
  const device_text text{backend, std::string(longest, 'a'), 77};
  buffer<scan::match> list{backend, longest / 2 + 1};
  buffer<scan::scan_status> status{backend, 1};
  const telemetry before = backend.telemetry();
  for (std::size_t size = longest; size > 0; size = size * 5 / 7) {
    scanner->find_all_async({text.data(), size}, list.view(), status.data());
    EXPECT_EQ(to_host(backend, status).front().written, size / 2 + 1);
    EXPECT_EQ(to_host(backend, list.view().subspan(size / 2, 1)).front().end, size / 2 * 2);
  }
  EXPECT_EQ((backend.telemetry() - before).allocations, 0U);
}

TYPED_TEST(Scanner, AListOverTheBudgetIsAnErrorAndCountingStillWorks) {
  const TypeParam backend{{.budget = 1'000'000}};
  std::vector<scan::rule> rules(50);
  for (std::uint32_t id = 0; id < rules.size(); ++id) rules[id] = {id, "."};
  const auto scanner = make_scanner(backend, scan::compile(rules));
  const device_text text{backend, std::string(2'000, 'a')};
  EXPECT_TRUE(throws(errc::out_of_budget, "100000 matches needs 1600000 bytes",
                     [&] { return scanner->find_all(text); }));
  EXPECT_EQ(scanner->count(text), 100'000U);
  EXPECT_EQ(to_host(backend, scanner->count_by_id(text)), std::vector<std::uint64_t>(50, 2'000));
  EXPECT_EQ(matches_in(backend, *scanner, "ab").size(), 100U);
}

TYPED_TEST(Scanner, SurvivesTheFailureOfAnyAllocation) {
  const auto resource = std::make_shared<limited_resource>(this->backend().resource());
  const TypeParam backend{{.resource = resource}};
  for (std::uint64_t allocations = 0, failed = 1; failed != 0; ++allocations) {
    resource->fail_after(allocations);
    failed = 0;
    std::unique_ptr<any_scanner> scanner;
    const auto scan = [&] {
      if (!scanner) scanner = make_scanner(backend, log_rules(), {scan::engine::bit_parallel});
      return matches_in(backend, *scanner, log_line);
    };
    try {
      static_cast<void>(scan());
    } catch (const error& failure) {
      EXPECT_EQ(failure.code(), errc::out_of_memory);
      failed = 1;
    }
    resource->fail_after(unlimited);
    EXPECT_EQ(scan(), log_matches());
    scanner.reset();
    EXPECT_EQ(resource->outstanding_bytes(), 0U);
  }
}

TYPED_TEST(Scanner, AForcedEngineNamesTheRuleItCannotTake) {
  const scan::program program = scan::compile({{4, "ab"}, {12, "a[ab]{300}c"}});
  for (const scan::engine engine : {scan::engine::table, scan::engine::thread_word}) {
    EXPECT_TRUE(throws(errc::limit_exceeded,
                       "rule 12: it is too large for the " + std::string{scan::name(engine)},
                       [&] { return make_scanner(this->backend(), program, {engine}); }));
  }
}

TYPED_TEST(Scanner, ANullTextIsRefusedUnlessItIsEmpty) {
  const auto scanner = make_scanner(this->backend(), scan::compile({{1, "^$"}}));
  EXPECT_EQ(scanner->count({nullptr, 0}), 1U);
  EXPECT_TRUE(
      throws(errc::unreachable_memory, "the text", [&] { return scanner->count({nullptr, 5}); }));
  EXPECT_TRUE(throws(errc::overflow, "text size", [&] { scanner->reserve({unlimited}); }));
}

TYPED_TEST(Scanner, ReadsNothingOutsideTheText) {
  if (!this->backend().traits().reaches_host_memory)
    GTEST_SKIP() << "the device's own test covers this";
  expect_no_read_outside(this->backend(), guarded_page{});
}

}  // namespace
}  // namespace vyre::test
