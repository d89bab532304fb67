// A record scan's contract with its caller, and boundaries at every place of a row. The conformance
// and random tests also run as records.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "any_scanner.hpp"
#include "guarded_text.hpp"
#include "in_records.hpp"
#include "regex/simulate.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"
#include "support/limited_resource.hpp"

namespace vyre::test {
namespace {

template <class Backend>
class ScanRecords : public backend_test<Backend> {
 protected:
  static constexpr tuning usual_policy = is_simulated<Backend> ? tuning::tiny : tuning::standard;

  void SetUp() override {
    backend_test<Backend>::SetUp();
    if (this->IsSkipped() || this->HasFailure()) return;
    if (!tuned_backend{this->backend(), usual_policy}.scans_records) {
      GTEST_SKIP() << "this program has no record kernels for that backend";
    }
  }

  any_record_scanner& open(const Backend& backend, const scan::program& program) {
    records_.reset();
    scanner_ = make_scanner(backend, program, {}, usual_policy);
    records_ = open_records(*scanner_);
    return *records_;
  }

  /// With a table, a thread word and a warp word, under each policy.
  void expect_as_texts(const std::vector<scan::rule>& rules, const pieces& records) {
    const scan::program program = scan::compile(rules);
    std::vector<match_list> by_record;
    for (const std::string_view record : records) by_record.push_back(simulate(program, record));
    std::uint64_t variant = 0;
    for (const scan::engine engine :
         {scan::engine::table, scan::engine::thread_word, scan::engine::warp_word}) {
      for (const tuning policy : {tuning::standard, tuning::tiny}) {
        const auto scanner = make_scanner(this->backend(), program,
                                          {engine, policy == tuning::tiny ? 16U : 0U}, policy);
        if (const auto columns = open_records(*scanner)) {
          expect_records(this->backend(), *columns, program, records, by_record, variant += 10);
        }
      }
    }
  }

 private:
  std::unique_ptr<any_scanner> scanner_;
  std::unique_ptr<any_record_scanner> records_;
};
TYPED_TEST_SUITE(ScanRecords, backends, backend_names);

TYPED_TEST(ScanRecords, AnchorsAndFlagHApplyToEachRecord) {
  const auto& backend = this->backend();
  constexpr std::uint32_t top = UINT32_MAX;
  auto& scanner =
      this->open(backend, scan::compile({{top, "a", "H"}, {7, "^b$"}, {9, "^$"}, {2, "ab"}}));
  const device_column column{backend, {"aa", "b\n", "", "x", "aab"}};
  EXPECT_EQ(triples_of(backend, scanner.find_all(column.view())),
            (record_match_list{{0, 1, top}, {1, 1, 7}, {2, 0, 9}, {4, 1, top}, {4, 3, 2}}));
  EXPECT_EQ(to_host(backend, scanner.count_by_id(column.view())),
            (std::vector<std::uint64_t>{1, 1, 1, 2}));
  EXPECT_EQ(to_host(backend, scanner.first_rules(column.view())),
            (std::vector<std::int64_t>{top, 7, 9, scan::no_rule, 2}));
}

TYPED_TEST(ScanRecords, BoundariesAndFinalNewlinesFallEverywhere) {
  std::mt19937_64 random{1};
  std::string text(is_simulated<TypeParam> ? 700 : 40'000 / slowdown, 'a');
  for (char& byte : text) byte = "aab \n\n"[random() % 6];
  const pieces records = cut_at_random(text, text.size() / 9, 2);
  this->expect_as_texts({{0, "a$"},
                         {1, "\\n\\z"},
                         {2, "^[ab]+\\b"},
                         {3, "\\B", "V"},
                         {4, "^.*$", "sH"},
                         {5, "^b", "m"}},
                        records);
  // These cannot see the end of a record.
  this->expect_as_texts({{0, "^a"}, {1, "b.*a", "s"}, {2, "\\na", "H"}}, records);
}

TYPED_TEST(ScanRecords, ALongRecordKeepsItsStateAndHandsNoneOn) {
  const std::string run(is_simulated<TypeParam> ? 600 : 100'000 / slowdown / 2 * 2, 'a');
  const std::string closed = run + "b";
  const std::string open = "x" + run;
  const std::string gap = open + "y";
  this->expect_as_texts({{0, "^(aa)*b"}, {1, "x.*y"}, {2, "aaa", "H"}},
                        {"a", closed, "", open, "y", gap, "a", closed});
}

TYPED_TEST(ScanRecords, MatchesAtEveryByteAndInEmptyRecords) {
  const std::string text(is_simulated<TypeParam> ? 200 : 6'000, 'a');
  pieces records = cut_at_random(text, 20, 3);
  records.insert(records.begin() + 10, text.size(), "");
  const std::vector<scan::rule> rules{{9, "a*", "V"}, {5, "."}, {2, "a\\B"}, {1, "aaa$"}};
  this->expect_as_texts(rules, records);
  this->expect_as_texts(rules, pieces(70, ""));
  this->expect_as_texts(rules, {});
}

TYPED_TEST(ScanRecords, CountsThousandsOfIds) {
  std::vector<scan::rule> rules(1'500);
  for (std::uint32_t id = 0; id < rules.size(); ++id) {
    rules[id] = {id, std::string{"^"}.append(std::to_string(id)) + "x"};
  }
  const scan::program program = scan::compile(rules);
  expect_records(this->backend(), this->open(this->backend(), program), program,
                 {"1499x", "7x", "1024x", "x", "1023x", "1024x"},
                 {{{5, 1499}}, {{2, 7}}, {{5, 1024}}, {}, {{5, 1023}}, {{5, 1024}}}, 0);
}

TYPED_TEST(ScanRecords, NoOffsetsAreNoRecords) {
  auto& scanner = this->open(this->backend(), scan::compile({{1, "^$"}}));
  const scan::column nothing{{nullptr, 0}, span<const std::int32_t>{}};
  EXPECT_TRUE(scanner.find_all(nothing).empty());
  EXPECT_TRUE(scanner.first_rules(nothing).empty());
  EXPECT_EQ(to_host(this->backend(), scanner.count_by_id(nothing)), std::vector<std::uint64_t>{0});
}

TYPED_TEST(ScanRecords, TheFirstBadOffsetIsRefusedWithItsIndex) {
  const auto& backend = this->backend();
  auto& scanner = this->open(backend, scan::compile({{1, "a"}}));
  const device_text bytes{backend, "banana"};
  const auto expect_refusal = [&](const auto& host, std::size_t index, const std::string& cause) {
    const auto offsets = to_device(backend, host);
    const scan::column column{bytes, offsets};
    const std::string message = "offset " + std::to_string(index) + ": it is " + cause;
    EXPECT_TRUE(throws(errc::invalid_argument, message, [&] { return scanner.find_all(column); }));
    EXPECT_TRUE(
        throws(errc::invalid_argument, message, [&] { return scanner.count_by_id(column); }));
    try {
      static_cast<void>(scanner.first_rules(column));
      ADD_FAILURE() << message;
    } catch (const error& refusal) {
      EXPECT_EQ(refusal.item(), index);
    }
  };
  expect_refusal(std::vector<std::int32_t>{0, 4, 3, 2, 9}, 2, "3, less than the 4 before it");
  expect_refusal(std::vector<std::int32_t>{-1, 4}, 0, "negative");
  expect_refusal(std::vector<std::int64_t>{0, 1, INT64_MIN, 6}, 2, "negative");
  expect_refusal(std::vector<std::uint32_t>{0, UINT32_MAX}, 1,
                 "4294967295, past the end of the 6 bytes");
  expect_refusal(std::vector<std::uint64_t>{0, 6, std::uint64_t{1} << 32U}, 2,
                 "4294967296, past the end");
  expect_refusal(std::vector<std::uint64_t>{7}, 0, "7, past the end");
  std::vector<std::uint32_t> many(3'000, 6);
  many[2'500] = many[2'900] = 5;
  expect_refusal(many, 2'500, "5, less than the 6");

  const auto offsets = to_device(backend, std::vector<std::int32_t>{2, 6});
  EXPECT_TRUE(throws(errc::unreachable_memory, "the column's bytes",
                     [&] { return scanner.find_all({{nullptr, 6}, offsets}); }));
  EXPECT_TRUE(throws(errc::unreachable_memory, "the column's offsets",
                     [&] { return scanner.find_all({bytes, span<const int>{nullptr, 2}}); }));
  EXPECT_TRUE(throws(errc::limit_exceeded, "records", [&] {
    return scanner.find_all({bytes, span{offsets.data(), std::size_t{1} << 33U}});
  }));
  EXPECT_EQ(triples_of(backend, scanner.find_all({bytes, offsets})),
            (record_match_list{{0, 2, 1}, {0, 4, 1}}));
}

TYPED_TEST(ScanRecords, SynchronisesForTheOffsetsAndForTheCount) {
  const auto& backend = this->backend();
  auto& scanner = this->open(backend, scan::compile({{1, "a+$"}}));
  const device_column column{backend, {"ba", "aa"}};
  const telemetry before = backend.telemetry();
  EXPECT_EQ(scanner.find_all(column.view()).size(), 2U);
  EXPECT_EQ((backend.telemetry() - before).synchronisations, 2U);
  EXPECT_EQ(scanner.count_by_id(column.view()).size(), 1U);
  EXPECT_EQ(scanner.first_rules(column.view()).size(), 2U);
  EXPECT_EQ((backend.telemetry() - before).synchronisations, 5U);
  EXPECT_EQ(scanner.fired(column.view()).size(), 2U);
  EXPECT_EQ((backend.telemetry() - before).synchronisations, 7U);
}

TYPED_TEST(ScanRecords, FiredRulesComeInSlicesWhenTheMatrixIsLarge) {
  const auto& backend = this->backend();
  std::vector<scan::rule> rules;
  rules.reserve(2000);
  for (std::uint32_t id = 0; id < 2000; ++id)
    rules.push_back({3 * id, '<' + std::to_string(id) + '>'});
  const std::size_t count = is_simulated<TypeParam> ? 50 : 200'000;
  std::vector<std::string> texts;
  std::vector<scan::fired_rule> expected;
  for (std::uint32_t record = 0; record < count; ++record) {
    const std::uint32_t number = record * 7 % 4000;
    texts.push_back('<' + std::to_string(number) + "><" + std::to_string(number) + '>');
    if (number < 2000) expected.push_back({record, 3 * number});
  }
  const device_column column{backend, {texts.begin(), texts.end()}};
  EXPECT_EQ(to_host(backend, this->open(backend, scan::compile(rules)).fired(column.view())),
            expected);
}

TYPED_TEST(ScanRecords, AsyncFiredRulesReportWhatWentWrong) {
  const auto& backend = this->backend();
  auto& scanner = this->open(backend, scan::compile({{1, "a"}, {2, "b*", "V"}}));
  const buffer<char> bytes = to_device(backend, std::string{"abab"});
  const std::vector<scan::fired_rule> untouched(3, {9, 9});
  buffer<scan::fired_rule> list = to_device(backend, untouched);
  buffer<scan::column_status> status{backend, 1};
  const auto fire = [&](const std::vector<std::int32_t>& values) {
    const auto offsets = to_device(backend, values);
    scanner.fired_async({bytes, offsets}, list.view(), status.data());
    return to_host(backend, status).front();
  };
  constexpr std::uint64_t none = scan::column_status::none;
  EXPECT_TRUE(throws(errc::invalid_argument, "reserve()", [&] { return fire({0, 4}); }));
  scanner.reserve({.text_bytes = 4, .records = 2});
  EXPECT_TRUE(throws(errc::invalid_argument, "3 records", [&] { return fire({0, 1, 2, 4}); }));
  EXPECT_EQ(fire({0, 2, 4}), (scan::column_status{4, 0, none}));
  EXPECT_EQ(fire({0, 3, 2}), (scan::column_status{0, 0, 2}));
  EXPECT_EQ(fire({0, -1, 4}), (scan::column_status{0, 0, 1}));
  EXPECT_EQ(fire({0, 2, 5}), (scan::column_status{0, 0, 2}));
  EXPECT_EQ(fire({}), (scan::column_status{0, 0, none}));
  EXPECT_EQ(to_host(backend, list), untouched);
  EXPECT_EQ(fire({1, 2, 3}), (scan::column_status{3, 3, none}));
  EXPECT_EQ(to_host(backend, list), (std::vector<scan::fired_rule>{{0, 2}, {1, 1}, {1, 2}}));

  buffer<std::uint32_t> matrix{backend, 1};
  const auto offsets = to_device(backend, std::vector{0, 2, 4});
  EXPECT_TRUE(throws(errc::invalid_argument, "row_words()", [&] {
    scanner.fired_matrix_async({bytes, offsets}, matrix.view(), status.data());
  }));
}

TYPED_TEST(ScanRecords, SurvivesTheFailureOfAnyAllocation) {
  const auto resource = std::make_shared<limited_resource>(this->backend().resource());
  const TypeParam backend{{.resource = resource}};
  const device_column column{backend, {"aa", ""}};
  for (std::uint64_t allocations = 0, failed = 1; failed != 0; ++allocations) {
    auto& scanner = this->open(backend, scan::compile({{1, "a", "H"}, {2, "^$"}}));
    resource->fail_after(allocations);
    failed =
        throws(errc::out_of_memory, "", [&] { return scanner.find_all(column.view()); }) ? 1 : 0;
    resource->fail_after(unlimited);
    EXPECT_EQ(triples_of(backend, scanner.find_all(column.view())),
              (record_match_list{{0, 1, 1}, {1, 0, 2}}));
  }
}

TYPED_TEST(ScanRecords, AFailedReservationLeavesEitherRoomOrAClearError) {
  const auto resource = std::make_shared<limited_resource>(this->backend().resource());
  const TypeParam backend{{.resource = resource}};
  const device_column column{backend, {"aa", "b"}};
  buffer<scan::fired_rule> list{backend, 1};
  buffer<scan::column_status> status{backend, 1};
  for (std::uint64_t allocations = 0, failed = 1; failed != 0; ++allocations) {
    auto& scanner = this->open(backend, scan::compile({{1, "a"}}));
    const auto fire = [&] { scanner.fired_async(column.view(), list.view(), status.data()); };
    scanner.reserve({100, 10});
    resource->fail_after(allocations);
    failed = throws(errc::out_of_memory, "", [&] { scanner.reserve({100'000, 1000}); }) ? 1 : 0;
    resource->fail_after(unlimited);
    if (throws(errc::invalid_argument, "reserve()", fire)) scanner.reserve({100, 10});
    const telemetry before = backend.telemetry();
    fire();
    EXPECT_EQ((backend.telemetry() - before).allocations, 0U);
    EXPECT_EQ(to_host(backend, list), (std::vector<scan::fired_rule>{{0, 1}}));
  }
}

TYPED_TEST(ScanRecords, ReadsNothingOutsideTheRecords) {
  const auto& backend = this->backend();
  if (!backend.traits().reaches_host_memory) GTEST_SKIP() << "the page is host memory";
  auto& scanner = this->open(backend, scan::compile({{1, "^a*$", "V"}}));
  const guarded_page page;
  // The bytes take in the unmapped pages on both sides.
  const scan::text_span bytes{page.data() - 100, page.size() + 200};
  const auto offsets = to_device(
      backend, std::vector<std::uint64_t>{100, 100, 107, page.size() + 100, page.size() + 100});
  EXPECT_EQ(scanner.find_all({bytes, offsets}).size(), 4U);
}

}  // namespace
}  // namespace vyre::test
