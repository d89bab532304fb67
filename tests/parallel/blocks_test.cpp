// The building blocks, each against a plain loop on the host.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <vyre/parallel/append_queue.hpp>
#include <vyre/parallel/prefix_sum.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/parallel/warp_segments.hpp>
#include <vyre/parallel/warp_sort.hpp>

#include "core/grid.hpp"
#include "support/differential.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(Parallel);

// Long runs of threads propagate, so that carries cross warps.
VYRE_HOST_DEVICE bool generates(std::uint64_t thread) {
  return scramble(thread) % 61 == 0;
}
VYRE_HOST_DEVICE bool propagates(std::uint64_t thread) {
  return scramble(thread) % 47 != 1;
}

struct carry_through_block {
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t operator()(Context& ctx) const {
    const std::uint64_t thread = ctx.global_thread();
    const auto carries = detail::block_team<Context>{ctx}.carry(
        generates(thread), propagates(thread), ctx.block() % 2 == 0);
    return (carries.before ? 1U : 0U) + (carries.total ? 2U : 0U);
  }
};

TYPED_TEST(Parallel, ABlockCarriesLikeOneAdder) {
  launch_config grid = small_grid<TypeParam>(detail::block_team_shared_bytes);
  grid.blocks = 24;
  std::vector<std::uint32_t> expected;
  for (std::uint64_t block = 0; block < grid.blocks; ++block) {
    bool carry = block % 2 == 0;
    for (unsigned rank = 0; rank < grid.threads; ++rank) {
      const std::uint64_t thread = expected.size();
      expected.push_back(carry ? 1 : 0);
      carry = generates(thread) || (carry && propagates(thread));
    }
    for (unsigned rank = 0; carry && rank < grid.threads; ++rank)
      expected[block * grid.threads + rank] += 2;
  }
  EXPECT_EQ(each_thread<std::uint32_t>(this->backend(), carry_through_block{}, grid), expected);
}

struct sum_prefixes {
  detail::prefix_sum sum;
  const std::uint32_t* values;
  std::uint64_t* sums;

  template <class Context>
  VYRE_HOST_DEVICE bool operator()(Context& ctx, std::uint64_t step) const {
    const auto value_of = [&](std::uint64_t item) { return values[item]; };
    if (step == 0) {
      sum.reduce(ctx, value_of);
      return true;
    }
    const std::uint64_t total = sum.distribute(
        ctx, value_of, [&](std::uint64_t item, std::uint64_t before) { sums[item] = before; });
    if (ctx.global_thread() + 1 == ctx.grid_threads()) sums[sum.items] = total;
    return false;
  }
};

TYPED_TEST(Parallel, PrefixSumsPass32Bits) {
  EXPECT_TRUE(agrees_with_cpu(this->backend(), 8, [](const auto& backend, std::uint64_t seed) {
    const std::vector<std::uint32_t> values =
        scrambled<std::uint32_t>(seed * seed * seed * 9, seed);
    const buffer<std::uint32_t> input = to_device(backend, values);
    buffer<std::uint64_t> sums{backend, values.size() + 1};
    buffer<std::uint64_t> block_sums{backend, 5};
    backend.loop({.shared_bytes = detail::block_team_shared_bytes, .max_blocks = block_sums.size()},
                 sum_prefixes{{values.size(), block_sums.data()}, input.data(), sums.data()});
    std::vector<std::uint64_t> expected{0};
    for (const std::uint32_t value : values) expected.push_back(expected.back() + value);
    EXPECT_EQ(to_host(backend, sums), expected);
    return to_host(backend, sums);
  }));
}

struct sort_keys {
  span<std::uint32_t> keys;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    detail::warp_sort(ctx, keys.size(),
                      [&](std::uint64_t index) -> std::uint32_t& { return keys[index]; });
  }
};

TYPED_TEST(Parallel, AWarpSortsAnyNumberOfKeys) {
  EXPECT_TRUE(agrees_with_cpu(this->backend(), 36, [](const auto& backend, std::uint64_t seed) {
    std::vector<std::uint32_t> keys =
        scrambled<std::uint32_t>(seed < 10 ? seed : seed * seed / 2, seed);
    for (std::uint32_t& key : keys) key %= 200;
    buffer<std::uint32_t> sorted = to_device(backend, keys);
    backend.launch({.threads = backend.traits().lanes}, sort_keys{sorted.view()});
    std::sort(keys.begin(), keys.end());
    EXPECT_EQ(to_host(backend, sorted), keys);
    return to_host(backend, sorted);
  }));
}

VYRE_HOST_DEVICE std::uint32_t segment_size(std::uint64_t thread) {
  return static_cast<std::uint32_t>(thread % 3 == 1 ? 0 : scramble(thread) % 90);
}

struct count_visits {
  static constexpr std::uint32_t room = 90;
  std::uint32_t* visits;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const std::uint64_t first = ctx.global_thread() - ctx.lane();
    detail::for_each_segment_item(ctx, segment_size(ctx.global_thread()),
                                  [&](unsigned lane, std::uint32_t rank, std::uint32_t size) {
                                    ctx.atomic_add(visits + (first + lane) * room + rank, size,
                                                   memory_order::relaxed, memory_scope::device);
                                  });
  }
};

TYPED_TEST(Parallel, EachSegmentItemIsVisitedOnce) {
  const launch_config grid = small_grid<TypeParam>();
  std::vector<std::uint32_t> expected(grid.blocks * grid.threads * count_visits::room);
  buffer<std::uint32_t> visits = to_device(this->backend(), expected);
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const std::uint32_t size = segment_size(index / count_visits::room);
    if (index % count_visits::room < size) expected[index] = size;
  }
  this->backend().launch(grid, count_visits{visits.data()});
  EXPECT_EQ(to_host(this->backend(), visits), expected);
}

struct append_some {
  detail::append_queue<std::uint64_t> queue;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    queue.push_if(ctx, segment_size(ctx.global_thread()) != 0, ctx.global_thread());
  }
};

TYPED_TEST(Parallel, AQueueKeepsEveryItem) {
  const launch_config grid = small_grid<TypeParam>();
  buffer<std::uint64_t> items{this->backend(), grid.blocks * grid.threads};
  buffer<std::uint32_t> size = to_device(this->backend(), std::vector<std::uint32_t>{0});
  this->backend().launch(grid, append_some{{items.data(), size.data()}});
  std::vector<std::uint64_t> found =
      to_host(this->backend(), items.view().first(to_host(this->backend(), size).front()));
  std::sort(found.begin(), found.end());
  std::vector<std::uint64_t> expected;
  for (std::uint64_t thread = 0; thread < items.size(); ++thread) {
    if (segment_size(thread) != 0) expected.push_back(thread);
  }
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace vyre::test
