// The collectives under the three jobs, and how a failure reaches every rank.
#include <gtest/gtest.h>

#include <cstdint>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include <vyre/mpi/node_place.hpp>
#include <vyre/mpi/together.hpp>

#include "support/errors.hpp"
#include "world.hpp"

namespace vyre::test {
namespace {

std::vector<std::uint32_t> letter(int from, int to) {
  std::vector<std::uint32_t> items((7 * from + 11 * to) % 13);
  for (std::uint32_t& item : items)
    item = 1000 * from + 100 * to + static_cast<std::uint32_t>(&item - items.data());
  return items;
}

TEST(MpiPeers, CollectivesGoInWavesThatCutItems) {
  on_each_group([](const group& on) {
    const mpi::detail::peers ranks{on.communicator, 13};
    std::vector<std::vector<std::uint32_t>> outgoing;
    std::vector<std::uint32_t> expected;
    for (int other = 0; other < on.size; ++other) {
      outgoing.push_back(letter(on.rank, other));
      for (const std::uint32_t item : letter(other, on.rank)) expected.push_back(item);
    }
    EXPECT_EQ(ranks.exchange(outgoing), expected);

    std::vector<std::uint32_t> told = letter(on.rank, 1);
    ranks.broadcast(told, on.size - 1);
    EXPECT_EQ(told, letter(on.size - 1, 1));

    std::vector<std::uint32_t> sums(10, on.rank + 1);
    ranks.combine(sums, MPI_SUM);
    EXPECT_EQ(sums, std::vector<std::uint32_t>(10, on.size * (on.size + 1) / 2));
  });
}

template <class Word>
void expect_unsigned_order(const group& on) {
  const mpi::detail::peers ranks{on.communicator};
  constexpr Word top_bit = Word{1} << (8 * sizeof(Word) - 1);
  const std::vector<Word> low{0, top_bit - 1, 5};
  const std::vector<Word> high{~Word{0}, top_bit, top_bit + 5};
  const bool is_last = on.rank + 1 == on.size;

  std::vector<Word> least = is_last ? low : high;
  EXPECT_EQ(ranks.least(least[0]), low[0]);
  ranks.combine(least, MPI_MIN);
  EXPECT_EQ(least, low);

  std::vector<Word> greatest = is_last ? high : low;
  EXPECT_EQ(ranks.greatest(greatest[1]), high[1]);
  ranks.combine(greatest, MPI_MAX);
  EXPECT_EQ(greatest, high);
}

TEST(MpiPeers, ValuesWithTheTopBitAreTheGreater) {
  on_each_group(expect_unsigned_order<std::uint32_t>);
  on_each_group(expect_unsigned_order<std::uint64_t>);
}

TEST(MpiPeers, OneRanksErrorBecomesEveryRanks) {
  on_each_group([](const group& on) {
    const int culprit = on.size / 2;
    try {
      mpi::together(on.communicator, [&] {
        if (on.rank >= culprit)
          throw error{errc::syntax, "f:" + std::to_string(on.rank), "bad", "mend it"}.at_item(7);
        // The others are by then in a collective of the library's.
        return mpi::place_on_node(on.communicator);
      });
      ADD_FAILURE() << "it did not throw";
    } catch (const error& failure) {
      const std::string prefix = culprit == 0 ? "" : "rank " + std::to_string(culprit) + ": ";
      EXPECT_EQ(failure.what(), prefix + "f:" + std::to_string(culprit) + ": bad. Fix: mend it.");
      EXPECT_EQ(failure.code(), errc::syntax);
      EXPECT_EQ(failure.item(), 7U);
    }
    EXPECT_EQ(mpi::together(on.communicator, [&] { return on.rank; }), on.rank);
  });
}

TEST(MpiPeers, ForeignExceptionsTravelToo) {
  on_each_group([](const group& on) {
    const auto fail_last = [&](const auto& thrown) {
      mpi::together(on.communicator, [&] {
        mpi::together(on.communicator, [&] {
          if (on.rank + 1 == on.size) throw std::decay_t<decltype(thrown)>{thrown};
        });
      });
    };
    EXPECT_TRUE(
        throws(errc::job_failure, "mine. Fix:", [&] { fail_last(std::logic_error{"mine"}); }));
    EXPECT_TRUE(
        throws(errc::out_of_memory, "the host is out", [&] { fail_last(std::bad_alloc{}); }));
    EXPECT_TRUE(throws(errc::job_failure, "unknown type", [&] { fail_last(5); }));
  });
}

TEST(MpiPeers, AnErrorOfAPartOfTheRanksReachesTheRest) {
  on_each_group([](const group& on) {
    if (on.size == 1) return;
    const auto fail_alone = [&] {
      mpi::together(MPI_COMM_SELF, [&] {
        if (on.rank == 1) throw std::logic_error{"mine"};
      });
    };
    EXPECT_TRUE(throws(errc::job_failure, "rank 1: mine",
                       [&] { mpi::together(on.communicator, fail_alone); }));
    EXPECT_TRUE(throws(errc::job_failure, "rank 1: mine",
                       [&] { mpi::detail::peers{on.communicator}.guard(fail_alone); }));
  });
}

TEST(MpiPeers, SomeRanksMayCatchAnErrorOrLeaveOutACall) {
  on_each_group([](const group& on) {
    if (on.size == 1) return;
    const auto fail_last = [&] {
      mpi::together(on.communicator, [&] {
        if (on.rank + 1 == on.size) throw std::logic_error{"mine"};
      });
    };
    const auto catch_first = [&] {
      try {
        fail_last();
      } catch (const error&) {
        if (on.rank != 0) throw;
      }
    };
    EXPECT_TRUE(
        throws(errc::job_failure, "mine", [&] { mpi::together(on.communicator, catch_first); }));
    const auto fail_before_the_others_go_deeper = [&] {
      if (on.rank == 0) throw std::logic_error{"early"};
      mpi::together(on.communicator, [] {});
    };
    EXPECT_TRUE(throws(errc::job_failure, "rank 0: early",
                       [&] { mpi::together(on.communicator, fail_before_the_others_go_deeper); }));
    const auto call_on_first = [&] {
      if (on.rank == 0) static_cast<void>(mpi::place_on_node(on.communicator));
    };
    EXPECT_TRUE(throws(errc::invalid_argument, "others leave out",
                       [&] { mpi::together(on.communicator, call_on_first); }));
    EXPECT_EQ(mpi::together(on.communicator, [&] { return on.rank; }), on.rank);
  });
}

TEST(MpiPeers, RanksOnOneMachineKeepTheirOrder) {
  on_each_group([](const group& on) {
    const mpi::node_place place = mpi::place_on_node(on.communicator);
    EXPECT_EQ(place.index, on.rank);
    EXPECT_EQ(place.ranks, on.size);
  });
  EXPECT_TRUE(
      throws(errc::invalid_argument, "null", [] { return mpi::place_on_node(MPI_COMM_NULL); }));
}

}  // namespace
}  // namespace vyre::test
