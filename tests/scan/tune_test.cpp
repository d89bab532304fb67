// Tuning's choices, on a scripted scanner and clock, and then on real ones.
#include <gtest/gtest.h>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/scan.hpp>
#include <vyre/scan/tune.hpp>

#include "support/errors.hpp"

namespace vyre::scan {
namespace {

using namespace std::chrono_literals;

/// Each family takes the time and gives the ends that the script says. Others do not fit.
class scripted_bench final : public detail::tuning_bench {
 public:
  struct role {
    std::chrono::milliseconds time;
    std::vector<match> matches{{1, 0}};
    std::chrono::milliseconds time_for_each_byte{0};
  };

  scripted_bench(const cpu_backend& backend, std::map<engine, role> script)
      : tuning_bench{compile({{0, "a"}}), backend.traits()},
        backend_{backend},
        script_{std::move(script)} {}

  const detail::plan_facts& load(const options& choices) override {
    if (!script_.contains(choices.engine))
      throw error{errc::limit_exceeded, "rule 0", "big", "cut"};
    playing_ = &script_[choices.engine];
    return facts_ = {.groups = {{choices.engine, false, {}, 96, ""}}, .lanes = 1, .word_bits = 64};
  }

  std::uint64_t count(text_span /*text*/) override { return playing_->matches.size(); }

  double time(text_span text, detail::stable_hash* digest) override {
    for (const match& each : playing_->matches) {
      if (digest != nullptr) digest->add({each.end, each.id});
    }
    return std::chrono::duration<double>{playing_->time +
                                         (playing_->time_for_each_byte * text.size())}
        .count();
  }

  buffer<char> repeat(text_span /*text*/, std::uint64_t bytes) override {
    return {backend_, bytes};
  }

 private:
  cpu_backend backend_;
  std::map<engine, role> script_;
  const role* playing_ = nullptr;
  detail::plan_facts facts_;
};

tuning_report tune_by(std::map<engine, scripted_bench::role> script,
                      std::size_t sample_bytes = 24'000) {
  return detail::tune(scripted_bench{cpu_backend{{.threads = 2}}, std::move(script)},
                      {.chunk_bytes = 64}, std::string(sample_bytes, 'a'));
}

const tuning_candidate& candidate_with(const tuning_report& report, engine family) {
  for (const tuning_candidate& each : report.candidates) {
    if (each.options.engine == family) return each;
  }
  throw std::logic_error{"there is no such candidate"};
}

TEST(Tune, AdoptsTheFastestPromotedPlanAndKeepsTheOtherOptions) {
  const tuning_report report = tune_by({{engine::table, {1500ms}},
                                        {engine::automatic, {1500ms}},
                                        {engine::bit_parallel, {1250ms}},
                                        {engine::warp_word, {1000ms}}});
  EXPECT_TRUE(report.changed);
  EXPECT_EQ(report.adopted.engine, engine::warp_word);
  EXPECT_EQ(report.adopted.chunk_bytes, 64U);
  EXPECT_EQ(candidate_with(report, engine::warp_word).evidence->speedup, 15'000U);
  EXPECT_EQ(candidate_with(report, engine::thread_word).reason, "not measured: rule 0: big");
}

TEST(Tune, KeepsAPlanThatIsAboutAsFastAsAnyPromotedOne) {
  for (const auto other : {15ms, 10ms, 9ms}) {
    const tuning_report report = tune_by({{engine::table, {2000ms}},
                                          {engine::automatic, {1010ms}},
                                          {engine::bit_parallel, {other + 990ms}}});
    EXPECT_TRUE(candidate_with(report, engine::bit_parallel).evidence->promoted);
    EXPECT_FALSE(report.changed);
    EXPECT_EQ(report.adopted.engine, engine::automatic);
  }
}

TEST(Tune, TheWinnerOnAShortSampleMustAlsoKeepUpOnALongText) {
  for (const auto each_byte : {1ms, 5ms}) {
    const tuning_report report = tune_by({{engine::table, {500ms}},
                                          {engine::automatic, {100ms, {{1, 0}}, 1ms}},
                                          {engine::warp_word, {10ms, {{1, 0}}, each_byte}}},
                                         7);
    EXPECT_TRUE(candidate_with(report, engine::warp_word).evidence->promoted);
    EXPECT_EQ(report.changed, each_byte == 1ms);
    EXPECT_EQ(report.adopted.engine, report.changed ? engine::warp_word : engine::automatic);
  }
}

TEST(Tune, PassesOverAFastPlanWithOtherMatchesForTheBaseline) {
  const tuning_report report = tune_by({{engine::table, {10ms}},
                                        {engine::automatic, {20ms}},
                                        {engine::bit_parallel, {1ms, {{2, 0}}}}});
  EXPECT_EQ(candidate_with(report, engine::bit_parallel).evidence->refused,
            refusal::digests_differ);
  EXPECT_EQ(report.adopted.engine, engine::table);
}

TEST(Tune, ChangesNothingWithoutMatchesOrWhenTheBaselineIsInDoubt) {
  for (const std::vector<match>& in_use : {std::vector<match>{}, {{1, 0}}}) {
    const tuning_report report = tune_by({{engine::table, {10ms, {}}},
                                          {engine::automatic, {20ms, in_use}},
                                          {engine::bit_parallel, {1ms, {}}}});
    EXPECT_FALSE(report.changed) << report.reason;
  }
}

tuning_report tune_on(std::initializer_list<rule> rules, std::string_view sample) {
  return scanner{cpu_backend{}, compile(rules)}.tune(sample);
}

TEST(Tune, RealEnginesAgreeWithTheBaselineWhetherOrNotTablesFit) {
  std::string sample;
  while (sample.size() < 50'000) sample += "a cat, " + std::string(34, '.') + "b dog\n";
  for (const bool fits : {true, false}) {
    const tuning_report report = tune_on({{1, "cat"}, {2, fits ? "d.g" : "a.{40}b"}}, sample);
    for (const tuning_candidate& each : report.candidates) {
      ASSERT_TRUE(each.evidence) << each.reason;
      EXPECT_FALSE(each.evidence->refused) << each.reason;
      EXPECT_EQ(each.evidence->candidate.matches, sample.size() / 47 * 2);
      EXPECT_EQ(each.evidence->baseline_was, fits ? baseline_kind::tables : baseline_kind::planned);
    }
    EXPECT_GT(report.candidates[0].evidence->request.states, 0U);
  }
}

TEST(Tune, AScannerLeavesASlowPlanAndItsOldStreamsSaySo) {
  std::vector<rule> words;
  words.reserve(100);
  for (std::uint32_t id = 0; id < 100; ++id)
    words.push_back({id, "word " + std::to_string(id) + '.'});
  std::string sample;
  while (sample.size() < 50'000) sample += "word 7!" + std::string(493, ' ');
  scanner tuned{cpu_backend{}, compile(words), {.engine = engine::multi_warp_word}};
  stream before{tuned};

  ASSERT_TRUE(tuned.tune(sample).changed);
  EXPECT_NE(tuned.plan()[0].engine, engine::multi_warp_word);
  EXPECT_EQ(tuned.count(sample), 100U);
  EXPECT_TRUE(
      test::throws(errc::invalid_argument, "tune before", [&] { return before.feed(sample); }));
  EXPECT_EQ(stream{tuned}.feed(sample).size(), 100U);
}

TEST(Tune, AnEmptySampleIsRefused) {
  const tuning_report report = tune_on({{1, "cat"}}, "");
  EXPECT_EQ(report.candidates[0].evidence->refused, refusal::empty_chunk);
  EXPECT_FALSE(report.changed);
}

}  // namespace
}  // namespace vyre::scan
