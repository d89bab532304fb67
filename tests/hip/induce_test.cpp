// Every public call of rule induction, on parent(1, 2), parent(2, 3) and grandparent(1, 3).
#include <cstdint>
#include <vector>

#include <vyre/induce.hpp>

#include "hip/like_gfx90a.hpp"
#include "support/bulk.hpp"

namespace vyre::test {
namespace {

TYPED_TEST(EveryCall, OfRuleInduction) {
  const auto& device = this->device();
  const auto heads = this->words({1, 2, 1});
  const auto tails = this->words({2, 3, 3});
  const std::vector<induce::pairs<std::uint32_t>> relations{
      {heads.view().first(2), tails.view().first(2)},
      {heads.view().subspan(2), tails.view().subspan(2)}};
  const induce::fact_index index{device, relations};
  constexpr auto parent_of_parent = induce::slot_of(induce::shape::chain, 0, 0, 2);

  induce::scorer scorer{device, index};
  auto counts = scorer.score(relations[0]);
  EXPECT_EQ(to_host(device, counts.positives)[parent_of_parent], 0U);
  scorer.reserve(2);
  scorer.score_async(relations[1], relations[0], counts.positives.view(), counts.negatives.view());
  EXPECT_EQ(to_host(device, counts.positives)[parent_of_parent], 1U);
  const auto best = to_host(device, induce::rank(device, counts.positives, counts.negatives, 1));
  EXPECT_EQ(best.at(0).shape, induce::shape::chain);

  const auto mined = to_host(device, induce::mine(device, index, {.head = 1}));
  ASSERT_EQ(mined.size(), 1U);
  EXPECT_EQ(mined[0].shape, induce::body_shape::chain);
}

}  // namespace
}  // namespace vyre::test
