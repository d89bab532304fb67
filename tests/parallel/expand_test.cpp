// Load-balanced expansion and the bitset walk, against plain loops on the host.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/parallel/expand.hpp>

#include "core/grid.hpp"
#include "support/backends.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(Expansion);

/// Counts the visits to each item of segments laid end to end.
struct tally_items {
  static constexpr unsigned unroll = 2;
  struct item {
    std::uint32_t index = detail::no_id;
  };

  const std::uint32_t* offsets;
  std::uint32_t* visits;

  template <class Context>
  VYRE_HOST_DEVICE detail::segment<std::uint32_t, std::uint32_t> segment_of(
      Context& /*ctx*/, std::uint32_t id) const {
    return {offsets[id], offsets[id + 1] - offsets[id]};
  }
  template <class Context>
  VYRE_HOST_DEVICE item load(Context& /*ctx*/, std::uint32_t first, std::uint32_t rank) const {
    return {first + rank};
  }
  template <class Context>
  VYRE_HOST_DEVICE void test(Context& /*ctx*/, item& /*at*/) const {}
  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, item at) const {
    if (at.index != detail::no_id) detail::relaxed::add(ctx, visits + at.index, 1);
  }
};

TYPED_TEST(Expansion, VisitsEachItemOfSegmentsOfAnySizeOnce) {
  using expansion = detail::expansion<4>;
  const TypeParam& backend = this->backend();
  // Over 4,225 long segments, so that finding one takes three rounds even at 64 lanes.
  for (const std::uint32_t segments : {0U, 1U, 70U, 9000U}) {
    std::vector<std::uint32_t> offsets{0};
    for (std::uint32_t id = 0; id < segments; ++id)
      offsets.push_back(offsets.back() +
                        static_cast<std::uint32_t>(scramble(id) % (id % 1000 == 1 ? 5000 : 10)));
    const buffer<std::uint32_t> on_device = to_device(backend, offsets);
    buffer<std::uint32_t> visits = to_device(backend, std::vector<std::uint32_t>(offsets.back()));
    buffer<detail::long_segment> list{backend, expansion::list_room(segments, offsets.back())};
    buffer<std::byte> records{backend, detail::phase_scratch_bytes};
    detail::run_phases<128>(backend, 5,
                            detail::expand_all<expansion, tally_items>{
                                {list.data()}, {on_device.data(), visits.data()}, segments},
                            records.data());
    EXPECT_EQ(to_host(backend, visits), std::vector<std::uint32_t>(offsets.back(), 1));
  }
}

struct copy_odd_members {
  span<const std::uint32_t> from;
  std::uint32_t* to;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    detail::for_each_member<2>(
        ctx, detail::warp_set::of_grid(ctx), static_cast<std::uint32_t>(from.size()),
        [&](std::uint32_t index) { return from[index]; },
        [&](std::uint32_t id) {
          detail::insert_from_warp(ctx, to, id, id != detail::no_id && id % 2 == 1);
        });
  }
};

TYPED_TEST(Expansion, WalksAndFillsBitsets) {
  const TypeParam& backend = this->backend();
  std::vector<std::uint32_t> words(700);
  std::vector<std::uint32_t> expected;
  for (std::uint32_t& word : words) {
    const std::uint64_t bits = scramble(expected.size());
    word = static_cast<std::uint32_t>(bits % 5 == 0   ? ~0U
                                      : bits % 5 == 1 ? 0
                                                      : bits >> 8U & bits >> 30U);
    expected.push_back(word & 0xAAAAAAAAU);
  }
  const buffer<std::uint32_t> from = to_device(backend, words);
  buffer<std::uint32_t> to = to_device(backend, std::vector<std::uint32_t>(words.size()));
  backend.launch(small_grid<TypeParam>(), copy_odd_members{from, to.data()});
  EXPECT_EQ(to_host(backend, to), expected);
}

}  // namespace
}  // namespace vyre::test
