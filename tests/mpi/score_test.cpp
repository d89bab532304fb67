// Scores over divided examples against nested loops over all of them.
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "induce/oracle.hpp"

#include <vyre/mpi/score.hpp>

#include "support/differential.hpp"
#include "support/errors.hpp"
#include "world.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(MpiScore);

TYPED_TEST(MpiScore, UnevenSharesGiveTheCountsOfAll) {
  on_each_group([&](const group& on) {
    for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(1, 8); ++seed) {
      random_task task{seed};
      const auto own_share = [&](pair_list all) {
        // Every rank draws the same numbers, and in odd seeds the last gets nothing.
        const std::uint64_t takers = seed % 2 == 1 && on.size > 1 ? on.size - 1 : on.size;
        std::erase_if(all, [&](const auto&) {
          return task.random() % takers != static_cast<std::uint64_t>(on.rank);
        });
        return device_pairs<>{this->backend(), all};
      };
      const induce::fact_index index = index_of(this->backend(), task.relations);
      const device_pairs<> positives = own_share(task.positives);
      const device_pairs<> negatives = own_share(task.negatives);
      const auto counts = mpi::score<small_waves<TypeParam>>(
          on.communicator, this->backend(), index, positives.view(), negatives.view());
      EXPECT_EQ(to_host(this->backend(), counts.positives),
                naive_counts(task.relations, task.positives));
      EXPECT_EQ(to_host(this->backend(), counts.negatives),
                naive_counts(task.relations, task.negatives));
    }
  });
}

TYPED_TEST(MpiScore, FactsMayDifferOnlyInTheirOrder) {
  on_each_group([&](const group& on) {
    if (on.size == 1) return;
    const relation_list common{{{1, 2}, {1, 3}}, {{2, 3}}};
    const auto score_with = [&](const relation_list& on_rank_1) {
      const induce::fact_index index = index_of(this->backend(), on.rank == 1 ? on_rank_1 : common);
      static_cast<void>(
          mpi::score(on.communicator, this->backend(), index, induce::pairs<std::uint64_t>{}));
    };
    EXPECT_NO_THROW(score_with({{{1, 3}, {1, 2}}, {{2, 3}}}));
    const std::vector<relation_list> others{{{{1, 2}}, {{2, 3}}},
                                            {{{1, 2}, {1, 4}}, {{2, 3}}},
                                            {common[1], common[0]},
                                            {common[0], common[1], {}},
                                            {{}, {}}};
    for (const relation_list& other : others)
      EXPECT_TRUE(
          throws(errc::invalid_argument, "differs between the ranks", [&] { score_with(other); }));
  });
}

}  // namespace
}  // namespace vyre::test
