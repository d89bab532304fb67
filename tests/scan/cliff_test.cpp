// The cliff hunter: cost is a sum over rules and over stretches of text. It counts steps, so a
// short run gives the same result on any machine. With VYRE_HUNT_TIME it holds the time to the same
// bounds.
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include <vyre/scan.hpp>

#include "regex/conformance.hpp"
#include "scan/hurtful_inputs.hpp"
#include "support/backends.hpp"
#include "support/effort.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(ScanCliffs);

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

struct cost {
  double amount;
  std::string account;
};

template <class Backend>
cost cost_of(const Backend& backend, std::span<const scan::rule> rules, const std::string& text) {
  scan::scanner scanner{backend, scan::compile(rules)};
  const buffer<char> input = to_device(backend, text);
  scanner.count_work();
  std::string account = std::to_string(scanner.count(input)) + " matches";
  const scan::work_report work = scanner.take_work();
  account += ", " + std::to_string(work.steps) + " steps, filter " +
             std::to_string(work.filter_steps) + ", serial " + std::to_string(work.serial_bytes);
  for (const scan::rule_work& own :
       std::span{work.by_id}.first(std::min<std::size_t>(work.by_id.size(), 2))) {
    const scan::rule& rule = *std::ranges::find(rules, own.id, &scan::rule::id);
    account += "\n  " + std::to_string(own.steps) + " for /" + rule.pattern.substr(0, 300) + '/' +
               rule.flags;
  }
  if (std::getenv("VYRE_HUNT_TIME") == nullptr)
    return {static_cast<double>(work.steps), account + '\n'};

  scan::scanner timed{backend, scan::compile(rules)};
  double least = 1e9;
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    static_cast<void>(timed.count(input));
    least = std::min(
        least, std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count());
  }
  return {least, account + '\n'};
}

template <class Backend, class Hunt>
void for_each_seed(std::uint64_t usual, Hunt hunt) {
  const auto folder = scan_data_directory();
  if (!folder) GTEST_SKIP() << "VYRE_DATA_DIR does not hold the scan data";
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  const std::uint64_t count = number_from_environment("VYRE_RUNS", scaled<Backend>(usual));
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    hurtful_inputs random{*folder, seed};
    hunt(random);
  }
}

/// A GPU needs more text than a CPU before its fixed costs vanish.
template <class Backend>
constexpr std::size_t usual_bytes = Backend::lanes == 1 ? mebibyte / 4 : 8 * mebibyte;

std::size_t some_rules(hurtful_inputs& random) {
  return 1 + random.below(std::size_t{2} << random.below(7));
}

TYPED_TEST(ScanCliffs, TwoSetsCostAtMostTwiceTheirSum) {
  for_each_seed<TypeParam>(20, [&](hurtful_inputs& random) {
    const std::vector<scan::rule> one = random.rules(some_rules(random));
    const std::vector<scan::rule> other = random.rules(some_rules(random));
    std::vector<scan::rule> both = one;
    both.insert(both.end(), other.begin(), other.end());
    const std::string text =
        hurtful_inputs::text(random, scan::compile(both), usual_bytes<TypeParam>);
    const cost first = cost_of(this->backend(), one, text);
    const cost second = cost_of(this->backend(), other, text);
    const cost together = cost_of(this->backend(), both, text);
    EXPECT_LE(together.amount, 2 * (first.amount + second.amount))
        << first.account << second.account << together.account;
  });
}

TYPED_TEST(ScanCliffs, OneMoreLineAddsAtMostATenth) {
  for_each_seed<TypeParam>(12, [&](hurtful_inputs& random) {
    const std::vector<scan::rule> rules = random.rules(some_rules(random));
    std::string text = random.real_text(16 * mebibyte);
    const cost without = cost_of(this->backend(), rules, text);
    const std::string line = random.line(scan::compile(rules));
    text.insert(text.find('\n', random.below(text.size() / 64)) + 1, line + '\n');
    const cost with = cost_of(this->backend(), rules, text);
    EXPECT_LE(with.amount, 1.1 * without.amount)
        << without.account << with.account << line.substr(0, 200);
  });
}

TYPED_TEST(ScanCliffs, TenTimesTheTextCostsAtMostTwelveTimes) {
  for_each_seed<TypeParam>(16, [&](hurtful_inputs& random) {
    const std::vector<scan::rule> rules = random.rules(some_rules(random));
    const auto cost_at = [&](std::size_t scale) {
      return cost_of(
          this->backend(), rules,
          hurtful_inputs::text(random, scan::compile(rules), usual_bytes<TypeParam>, scale));
    };
    const cost once = cost_at(1);
    const cost ten_times = cost_at(10);
    EXPECT_LE(ten_times.amount, 12 * once.amount) << once.account << ten_times.account;
  });
}

TYPED_TEST(ScanCliffs, TenTimesTheRulesCostAtMostTwelveTimes) {
  for_each_seed<TypeParam>(12, [&](hurtful_inputs& random) {
    const std::size_t tenth = some_rules(random);
    const std::vector<scan::rule> rules = random.rules(10 * tenth);
    const std::string text =
        hurtful_inputs::text(random, scan::compile(rules), usual_bytes<TypeParam>);
    double mean = 0;
    for (std::size_t first = 0; first < rules.size(); first += tenth)
      mean += cost_of(this->backend(), std::span{rules}.subspan(first, tenth), text).amount / 10;
    const cost all = cost_of(this->backend(), rules, text);
    EXPECT_LE(all.amount, 12 * mean) << all.account;
  });
}

}  // namespace
}  // namespace vyre::test
