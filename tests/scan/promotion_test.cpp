// The layout and the evidence: known figures, each refusal, and a count of lanes one by one.
#include <gtest/gtest.h>
#include <cstdint>
#include <set>
#include <vector>

#include <vyre/scan/promotion.hpp>

namespace vyre::scan {
namespace {

struct figures {
  warp_word_request request{.states = 96,
                            .patterns = 4,
                            .chunk_bytes = 4096,
                            .warp_lanes = 32,
                            .word_bits = 32,
                            .registers = 48,
                            .register_budget = 64,
                            .shared_bytes = 1024,
                            .shared_budget = 1024};
  measurement candidate{12'000'000'000, 5, 0xABCD};
  measurement baseline{8'000'000'000, 5, 0xABCD};
  baseline_kind baseline_was = baseline_kind::tables;

  [[nodiscard]] constexpr promotion_evidence weigh() const {
    return weigh_promotion(request, candidate, baseline, baseline_was);
  }
};

using change = void (*)(figures&);

promotion_evidence weigh_after(change apply) {
  figures changed;
  apply(changed);
  return changed.weigh();
}

TEST(Promotion, LaysOut96StatesAndPromotes12Against8) {
  constexpr promotion_evidence evidence = figures{}.weigh();
  EXPECT_EQ(evidence.layout.words, 3U);
  EXPECT_EQ(evidence.layout.warp_groups, 1U);
  EXPECT_EQ(evidence.layout.last_group_lanes, 3U);
  EXPECT_EQ(evidence.layout.lane_use, 937U);
  EXPECT_EQ(evidence.layout.occupancy, 2500U);
  EXPECT_FALSE(evidence.layout.multi_warp());
  EXPECT_EQ(evidence.speedup, 15'000U);
  EXPECT_FALSE(evidence.refused);
  EXPECT_TRUE(evidence.promoted);
}

TEST(Promotion, AgreesWithPlacingStatesOneByOne) {
  for (const unsigned bits : {32U, 64U}) {
    for (unsigned lanes = 1; lanes <= 64; ++lanes) {
      std::vector<unsigned> lanes_by_group{0};
      std::uint64_t words = 0;
      for (std::uint64_t states = 1, room = 0; states <= 3 * bits * lanes; ++states, --room) {
        if (room == 0) {
          if (lanes_by_group.back() == lanes) lanes_by_group.push_back(0);
          ++lanes_by_group.back();
          ++words;
          room = bits;
        }
        const warp_word_layout layout = plan_warp_word({states, 1, 1, lanes, bits});
        const std::uint64_t all_lanes = lanes_by_group.size() * lanes;
        ASSERT_TRUE(layout.words == words && layout.warp_groups == lanes_by_group.size() &&
                    layout.last_group_lanes == lanes_by_group.back() &&
                    layout.multi_warp() == (words > lanes) && layout.occupancy == 10'000 &&
                    words * 10'000 - layout.lane_use * all_lanes < all_lanes)
            << states << " states, " << lanes << " lanes, " << bits << " bits";
      }
    }
  }
}

TEST(Promotion, RefusesEachFaultWithItsOwnCode) {
  const std::pair<refusal, change> faults[]{
      {refusal::no_states, [](figures& f) { f.request.states = 0; }},
      {refusal::no_patterns, [](figures& f) { f.request.patterns = 0; }},
      {refusal::empty_chunk, [](figures& f) { f.request.chunk_bytes = 0; }},
      {refusal::bad_warp_size, [](figures& f) { f.request.warp_lanes = 0; }},
      {refusal::bad_warp_size, [](figures& f) { f.request.warp_lanes = 65; }},
      {refusal::bad_word_size, [](figures& f) { f.request.word_bits = 48; }},
      {refusal::overflow, [](figures& f) { f.request.states = UINT64_MAX; }},
      {refusal::overflow, [](figures& f) { f.candidate.bytes_per_second = UINT64_MAX; }},
      {refusal::registers_over_budget, [](figures& f) { f.request.registers = 65; }},
      {refusal::shared_memory_over_budget, [](figures& f) { ++f.request.shared_bytes; }},
      {refusal::missing_throughput, [](figures& f) { f.candidate.bytes_per_second = 0; }},
      {refusal::missing_throughput, [](figures& f) { f.baseline.bytes_per_second = 0; }},
      {refusal::missing_digest, [](figures& f) { f.candidate.match_digest.reset(); }},
      {refusal::missing_digest, [](figures& f) { f.baseline.match_digest.reset(); }},
      {refusal::digests_differ, [](figures& f) { f.candidate.match_digest = 0; }},
      {refusal::digests_differ, [](figures& f) { ++f.candidate.matches; }}};
  std::set<std::string_view> names;
  for (const auto& [code, apply] : faults) {
    const promotion_evidence evidence = weigh_after(apply);
    EXPECT_EQ(evidence.refused, code) << name(code);
    EXPECT_FALSE(evidence.promoted) << name(code);
    names.insert(name(code));
  }
  EXPECT_EQ(names.size(), 11U);
}

TEST(Promotion, NeedsMoreSpeedAndAMatch) {
  for (const change apply :
       {+[](figures& f) { f.candidate.bytes_per_second = f.baseline.bytes_per_second; },
        +[](figures& f) { f.candidate.matches = f.baseline.matches = 0; }}) {
    EXPECT_FALSE(weigh_after(apply).refused);
    EXPECT_FALSE(weigh_after(apply).promoted);
  }
}

TEST(Promotion, TheDigestIsFixedAndFollowsEveryInput) {
  // From the recipe in docs/scan.md, by another program. A new value needs a new schema version.
  EXPECT_EQ(figures{}.weigh().schema_version, 1U);
  EXPECT_EQ(figures{}.weigh().digest(), 0xE22D9389162482D8U);
  const change changes[]{[](figures&) {},
                         [](figures& f) { --f.request.states; },
                         [](figures& f) { ++f.request.patterns; },
                         [](figures& f) { ++f.request.chunk_bytes; },
                         [](figures& f) { ++f.request.warp_lanes; },
                         [](figures& f) { f.request.word_bits = 64; },
                         [](figures& f) { ++f.request.registers; },
                         [](figures& f) { ++f.request.register_budget; },
                         [](figures& f) { --f.request.shared_bytes; },
                         [](figures& f) { ++f.request.shared_budget; },
                         [](figures& f) { ++f.candidate.bytes_per_second; },
                         [](figures& f) { ++f.baseline.bytes_per_second; },
                         [](figures& f) { f.candidate.matches = ++f.baseline.matches; },
                         [](figures& f) { f.candidate.match_digest = f.baseline.match_digest = 1; },
                         [](figures& f) { f.baseline_was = baseline_kind::planned; }};
  std::set<std::uint64_t> digests;
  for (const change apply : changes) digests.insert(weigh_after(apply).digest());
  EXPECT_EQ(digests.size(), std::size(changes));
}

}  // namespace
}  // namespace vyre::scan
