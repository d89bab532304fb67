// The contract of a thread's context: collectives, barriers, atomics, bit intrinsics and loads.
// Each answer is held against plain host code.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "core/grid.hpp"
#include "support/backends.hpp"

namespace vyre::test {
namespace {

using std::uint32_t;
using std::uint64_t;

constexpr auto relaxed = memory_order::relaxed;
constexpr auto on_device = memory_scope::device;

VYRE_BACKEND_SUITE(Context);

struct votes {
  uint64_t ballot;
  bool any;
  bool all;
};

// The warps of the grid vote in turn all no, all yes, and mixed.
VYRE_HOST_DEVICE bool vote_of(uint64_t thread, unsigned lanes) {
  const uint64_t kind = thread / lanes % 3;
  return kind == 2 ? scramble(thread) >> 63U != 0 : kind == 1;
}

struct vote {
  template <class C>
  VYRE_HOST_DEVICE votes operator()(C& ctx) const {
    const bool mine = vote_of(ctx.global_thread(), C::lanes);
    return {ctx.ballot(mine), ctx.any(mine), ctx.all(mine)};
  }
};

TYPED_TEST(Context, VotesSeeTheWholeWarp) {
  constexpr unsigned lanes = TypeParam::lanes;
  const auto results = each_thread<votes>(this->backend(), vote{});
  for (std::size_t thread = 0; thread < results.size(); ++thread) {
    uint64_t ballot = 0;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      ballot |= uint64_t{vote_of(thread - thread % lanes + lane, lanes)} << lane;
    }
    ASSERT_EQ(results[thread].ballot, ballot) << thread;
    ASSERT_EQ(results[thread].any, ballot != 0) << thread;
    ASSERT_EQ(results[thread].all, std::popcount(ballot) == lanes) << thread;
  }
}

template <class T>
struct exchanged {
  T shuffled, up_none, up_three, up_too_far, sum, least, greatest, bits;
};

template <class T>
struct exchange {
  template <class C>
  VYRE_HOST_DEVICE exchanged<T> operator()(C& ctx) const {
    const T mine = scramble<T>(ctx.global_thread());
    const auto up = [&](unsigned delta) { return ctx.shuffle_up(mine, delta); };
    return {ctx.shuffle(mine, 5 * ctx.lane() + 1),
            up(0),
            up(3),
            up(C::lanes + 1),
            ctx.reduce_add(mine),
            ctx.reduce_min(mine),
            ctx.reduce_max(mine),
            ctx.reduce_or(static_cast<T>(T{1} << (static_cast<uint64_t>(mine) % (8 * sizeof(T)))))};
  }
};

template <class T, class Backend>
void check_exchanges(const Backend& backend) {
  constexpr unsigned lanes = Backend::lanes;
  const auto results = each_thread<exchanged<T>>(backend, exchange<T>{});
  for (std::size_t thread = 0; thread < results.size(); ++thread) {
    const std::size_t lane = thread % lanes;
    const std::vector<T> warp = scrambled<T>(lanes, thread - lane);
    uint64_t sum = 0;
    uint64_t bits = 0;
    for (const T value : warp) {
      sum += static_cast<uint64_t>(value);
      bits |= uint64_t{1} << (static_cast<uint64_t>(value) % (8 * sizeof(T)));
    }
    const auto& [shuffled, up_none, up_three, up_too_far, total, least, greatest, any] =
        results[thread];
    ASSERT_EQ((std::array{shuffled, up_none, up_three, up_too_far}),
              (std::array{warp[(5 * lane + 1) % lanes], warp[lane],
                          warp[lane >= 3 ? lane - 3 : lane], warp[lane]}))
        << thread;
    ASSERT_EQ((std::array{total, least, greatest, any}),
              (std::array{static_cast<T>(sum), std::ranges::min(warp), std::ranges::max(warp),
                          static_cast<T>(bits)}))
        << thread;
  }
}

TYPED_TEST(Context, ShufflesAndReducesEveryWordType) {
  check_exchanges<uint32_t>(this->backend());
  check_exchanges<uint64_t>(this->backend());
  check_exchanges<std::int32_t>(this->backend());
  check_exchanges<std::int64_t>(this->backend());
}

/// Passes values one thread to the left through shared memory, round each warp or round the block.
struct rotate_shared {
  static constexpr unsigned rounds = 5;
  bool whole_block;

  template <class C>
  VYRE_HOST_DEVICE uint64_t operator()(C& ctx) const {
    const unsigned width = whole_block ? ctx.block_threads() : C::lanes;
    const unsigned index = ctx.thread() % width;
    auto* ring = reinterpret_cast<uint64_t*>(ctx.shared()) + (ctx.thread() - index);
    const auto sync = [&] { whole_block ? ctx.sync_block() : ctx.sync_warp(); };
    uint64_t value = ctx.global_thread();
    VYRE_ROLLED
    for (unsigned round = 0; round < rounds; ++round) {
      ring[index] = value;
      sync();
      value = ring[(index + 1) % width];
      sync();
    }
    return value;
  }
};

TYPED_TEST(Context, BarriersOrderSharedMemory) {
  launch_config grid = small_grid<TypeParam>();
  grid.shared_bytes = grid.threads * sizeof(uint64_t);
  for (const bool whole_block : {false, true}) {
    const unsigned width = whole_block ? grid.threads : TypeParam::lanes;
    const auto results = each_thread<uint64_t>(this->backend(), rotate_shared{whole_block}, grid);
    for (std::size_t thread = 0; thread < results.size(); ++thread) {
      ASSERT_EQ(results[thread],
                thread - thread % width + (thread + rotate_shared::rounds) % width);
    }
  }
}

/// Warp 1 leaves at once. Of the rest, only the last thread of block 1 says yes, and only once.
struct poll_block {
  template <class C>
  VYRE_HOST_DEVICE unsigned operator()(C& ctx) const {
    if (ctx.warp() == 1) return 9;
    const bool first =
        ctx.sync_block_any(ctx.global_thread() + 1 == 2 * uint64_t{ctx.block_threads()});
    const bool second = ctx.sync_block_any(false);
    return (first ? 1U : 0U) + (second ? 2U : 0U);
  }
};

TYPED_TEST(Context, BlockVoteCountsTheWarpsThatRemain) {
  const unsigned threads = small_grid<TypeParam>().threads;
  const auto results = each_thread<unsigned>(this->backend(), poll_block{});
  for (std::size_t thread = 0; thread < results.size(); ++thread) {
    const bool left = thread % threads / TypeParam::lanes == 1;
    ASSERT_EQ(results[thread], left ? 9U : unsigned{thread / threads == 1}) << thread;
  }
}

template <class T>
struct cells {
  T tickets, least, greatest, bits, swapped, swapped_out, compared, through_shared;
};

/// Every thread updates every cell, and returns the ticket that it drew.
template <class T>
struct contend {
  cells<T>* all;

  template <class C>
  VYRE_HOST_DEVICE T operator()(C& ctx) const {
    const T mine = scramble<T>(ctx.global_thread());
    ctx.atomic_min(&all->least, mine, relaxed, on_device);
    ctx.atomic_max(&all->greatest, mine, memory_order::release, on_device);
    ctx.atomic_or(&all->bits, T{1} << (mine % (8 * sizeof(T))), memory_order::acquire, on_device);
    const T out = ctx.atomic_exchange(&all->swapped, mine, memory_order::seq_cst, on_device);
    ctx.atomic_add(&all->swapped_out, out, relaxed, on_device);

    T seen = ctx.atomic_load(&all->compared, relaxed, on_device);
    for (T expected = ~seen; seen != expected;) {
      expected = seen;
      seen = ctx.atomic_compare_exchange(&all->compared, expected, expected + mine,
                                         memory_order::acq_rel, on_device);
    }

    auto* subtotal = reinterpret_cast<T*>(ctx.shared());
    if (ctx.thread() == 0) ctx.atomic_store(subtotal, 0, relaxed, memory_scope::block);
    ctx.sync_block();
    ctx.atomic_add(subtotal, mine, memory_order::acq_rel, memory_scope::block);
    ctx.sync_block();
    if (ctx.thread() == 0) {
      const T total = ctx.atomic_load(subtotal, memory_order::acquire, memory_scope::block);
      ctx.atomic_add(&all->through_shared, total, relaxed, on_device);
    }
    return ctx.atomic_add(&all->tickets, 1, relaxed, on_device);
  }
};

template <class T, class Backend>
void check_atomics(const Backend& backend) {
  launch_config grid = small_grid<Backend>(sizeof(T));
  grid.blocks = Backend::lanes == 1 ? 2000 : 5;
  auto device = to_device(backend, std::array{cells<T>{0, ~T{0}, 0, 0, 0, 0, 0, 0}});
  auto tickets = each_thread<T>(backend, contend<T>{device.data()}, grid);
  const cells<T> got = to_host(backend, device)[0];

  const std::vector<T> values = scrambled<T>(tickets.size());
  const T sum = std::accumulate(values.begin(), values.end(), T{0});
  T bits = 0;
  for (const T value : values) bits |= T{1} << (value % (8 * sizeof(T)));
  EXPECT_EQ((std::array{got.least, got.greatest, got.bits}),
            (std::array{std::ranges::min(values), std::ranges::max(values), bits}));
  EXPECT_EQ((std::array{got.swapped + got.swapped_out, got.compared, got.through_shared}),
            (std::array{sum, sum, sum}));
  std::sort(tickets.begin(), tickets.end());
  for (std::size_t i = 0; i < tickets.size(); ++i) ASSERT_EQ(tickets[i], i);
}

TYPED_TEST(Context, AtomicsLoseNoUpdate) {
  check_atomics<uint32_t>(this->backend());
  check_atomics<uint64_t>(this->backend());
}

/// Each block draws a ticket, waits for its predecessor's plain write, and adds its own ticket.
struct relay {
  uint32_t* next_and_turn;
  uint64_t* total;

  template <class C>
  VYRE_HOST_DEVICE void operator()(C& ctx) const {
    if (ctx.thread() != 0) return;
    uint32_t* turn = next_and_turn + 1;
    const uint32_t ticket = ctx.atomic_add(next_and_turn, 1, relaxed, on_device);
    while (ctx.atomic_load(turn, memory_order::acquire, on_device) != ticket) {
    }
    *total += ticket;
    ctx.atomic_store(turn, ticket + 1, memory_order::release, on_device);
  }
};

TYPED_TEST(Context, ReleaseAndAcquirePassPlainDataBetweenBlocks) {
  const auto& backend = this->backend();
  auto counters = to_device(backend, std::array<uint32_t, 2>{});
  auto total = to_device(backend, std::array<uint64_t, 1>{});
  backend.launch({.blocks = 50, .threads = TypeParam::lanes}, relay{counters.data(), total.data()});
  EXPECT_EQ(to_host(backend, total)[0], 49U * 50U / 2);
}

template <class T>
struct bit_answers {
  unsigned ones, trailing, leading;
  uint32_t permuted;
  T shifted;
};

// Zero, all ones, and words with every count of leading or trailing zeros.
template <class T>
VYRE_HOST_DEVICE T word_of(uint64_t thread) {
  if (thread < 2) return thread == 0 ? 0 : ~T{0};
  const uint64_t shift = thread / 2 % (8 * sizeof(T));
  return thread % 2 == 0 ? scramble<T>(thread) << shift : scramble<T>(thread) >> shift;
}

template <class T>
struct twiddle {
  template <class C>
  VYRE_HOST_DEVICE bit_answers<T> operator()(C& ctx) const {
    const uint64_t thread = ctx.global_thread();
    const T word = word_of<T>(thread);
    return {C::popcount(word), C::countr_zero(word), C::countl_zero(word),
            C::permute_bytes(0xA3A2A1A0U, 0xA7A6A5A4U, scramble<uint32_t>(thread) & 0x7777U),
            C::funnel_shift_left(word, scramble<T>(thread), thread % (8 * sizeof(T)))};
  }
};

template <class T, class Backend>
void check_bits(const Backend& backend) {
  constexpr unsigned width = 8 * sizeof(T);
  const auto results =
      each_thread<bit_answers<T>>(backend, twiddle<T>{}, {256 / Backend::lanes, Backend::lanes});
  for (std::size_t thread = 0; thread < results.size(); ++thread) {
    const T word = word_of<T>(thread);
    T shifted = scramble<T>(thread);
    for (unsigned i = 0; i < thread % width; ++i)
      shifted = shifted * 2 + (word >> (width - 1 - i) & 1U);
    uint32_t permuted = 0xA0A0A0A0U;
    for (unsigned i = 0; i < 4; ++i)
      permuted |= (scramble<uint32_t>(thread) >> (4 * i) & 7U) << (8 * i);

    const bit_answers<T>& got = results[thread];
    ASSERT_EQ(got.ones, static_cast<unsigned>(std::popcount(word))) << word;
    ASSERT_EQ(got.trailing, static_cast<unsigned>(std::countr_zero(word))) << word;
    ASSERT_EQ(got.leading, static_cast<unsigned>(std::countl_zero(word))) << word;
    ASSERT_EQ(got.permuted, permuted) << thread;
    ASSERT_EQ(got.shifted, shifted) << thread;
  }
}

TYPED_TEST(Context, BitIntrinsicsMatchTheHost) {
  check_bits<uint32_t>(this->backend());
  check_bits<uint64_t>(this->backend());
}

template <std::size_t Bytes>
struct alignas(Bytes < 16 ? Bytes : 16) record {
  std::uint8_t byte[Bytes];
};

template <class T>
struct load_own {
  const std::uint8_t* source;

  template <class C>
  VYRE_HOST_DEVICE T operator()(C& ctx) const {
    return C::load_readonly(reinterpret_cast<const T*>(source) + ctx.global_thread());
  }
};

template <class T, class Backend>
void check_load(const Backend& backend) {
  const launch_config grid = small_grid<Backend>();
  const auto bytes = scrambled<std::uint8_t>(grid.blocks * grid.threads * sizeof(T));
  const auto source = to_device(backend, bytes);
  const auto loaded = each_thread<T>(backend, load_own<T>{source.data()});
  EXPECT_EQ(std::memcmp(loaded.data(), bytes.data(), bytes.size()), 0) << sizeof(T);
}

TYPED_TEST(Context, ReadOnlyLoadsTakeEveryWidth) {
  check_load<std::uint8_t>(this->backend());
  check_load<record<2>>(this->backend());
  check_load<uint32_t>(this->backend());
  check_load<record<8>>(this->backend());
  check_load<vector16>(this->backend());
  check_load<record<48>>(this->backend());
}

/// Streams rows through two stages of shared memory. Each thread sums what its neighbour fetched.
struct pipeline {
  static constexpr unsigned rows = 5;
  const vector16* source;

  template <class C>
  VYRE_HOST_DEVICE uint32_t operator()(C& ctx) const {
    auto* stages = reinterpret_cast<vector16*>(ctx.shared()) + 2 * ctx.warp() * C::lanes;
    const auto fetch = [&](unsigned row) {
      if (row < rows) {
        ctx.copy_async(stages + row % 2 * C::lanes + ctx.lane(),
                       source + row * ctx.grid_threads() + ctx.global_thread());
      }
      ctx.commit_copies();
    };
    uint32_t sum = 0;
    fetch(0);
    VYRE_UNROLL
    for (unsigned row = 0; row < rows; ++row) {
      fetch(row + 1);
      ctx.template wait_copies<1>();
      ctx.sync_warp();
      sum += stages[row % 2 * C::lanes + (ctx.lane() + 1) % C::lanes].word[row % 4];
      ctx.sync_warp();
    }
    return sum;
  }
};

TYPED_TEST(Context, AsynchronousCopiesLandByTheirWait) {
  launch_config grid = small_grid<TypeParam>();
  grid.shared_bytes = 2 * sizeof(vector16) * grid.threads;
  const std::size_t threads = grid.blocks * grid.threads;
  const auto words = scrambled<uint32_t>(4 * pipeline::rows * threads);
  const auto source = to_device(this->backend(), words);
  const auto sums = each_thread<uint32_t>(
      this->backend(), pipeline{reinterpret_cast<const vector16*>(source.data())}, grid);
  for (std::size_t thread = 0; thread < threads; ++thread) {
    const std::size_t neighbour =
        thread - thread % TypeParam::lanes + (thread + 1) % TypeParam::lanes;
    uint32_t sum = 0;
    for (unsigned row = 0; row < pipeline::rows; ++row) {
      sum += words[4 * (row * threads + neighbour) + row % 4];
    }
    ASSERT_EQ(sums[thread], sum) << thread;
  }
}

}  // namespace
}  // namespace vyre::test
