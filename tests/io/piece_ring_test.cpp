// Every byte reaches the device once and in order, whatever the source and the threads do.
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <vyre/io/detail/file_source.hpp>
#include <vyre/io/detail/piece_ring.hpp>

#include "io/test_sources.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

using io::detail::device_piece;
using io::detail::piece_ring;
using io::detail::ring_memory;

constexpr io::detail::ring_shape small_ring{
    .piece_bytes = 1000, .headroom_bytes = 256, .threads = 4, .block_bytes = 300};

/// Appends what arrives on the device to `arrived`, and spoils the headroom as a stream would.
template <class Backend>
void collect(const Backend& backend, ring_memory<Backend>& memory, io::source& from,
             std::string& arrived, const char* in_place = nullptr) {
  piece_ring<Backend>{backend, memory, small_ring, from, in_place}.run([&](device_piece next) {
    backend.fill_bytes(span<char>{next.device.data() - 256, 256}, 0);
    const std::vector<char> copy = to_host(backend, next.device);
    EXPECT_TRUE(std::ranges::equal(copy, next.host));
    arrived.append(copy.begin(), copy.end());
  });
}

VYRE_BACKEND_SUITE(PieceRing);

TYPED_TEST(PieceRing, DeliversEverySizeWhateverTheSourceClaims) {
  using claim = std::optional<std::uint64_t>;
  ring_memory<TypeParam> memory;
  for (const std::size_t size : {0, 1, 299, 300, 999, 1000, 1001, 3000, 20'123}) {
    const std::string text = random_text(size, "abcdefg");
    for (const claim claimed : {claim{}, claim{size}, claim{size / 3}, claim{size * 2}}) {
      awkward_source from{text, claimed};
      std::string arrived;
      const telemetry before = this->backend().telemetry();
      collect(this->backend(), memory, from, arrived);
      EXPECT_TRUE(arrived == text) << size << " claimed as " << claimed.value_or(0);
      EXPECT_EQ((this->backend().telemetry() - before).bytes_to_device,
                TypeParam::is_host ? 0 : size);
    }
  }
  EXPECT_EQ(this->backend().peak_bytes(), 3 * 1256U);
  EXPECT_EQ(this->backend().telemetry().pinned_allocations, TypeParam::is_host ? 0U : 3U);
}

TYPED_TEST(PieceRing, CopiesPinnedMemoryWithoutReadingIt) {
  if (TypeParam::is_host) GTEST_SKIP() << "host memory needs no ring";
  for (const std::size_t size : {1, 2000, 7777}) {
    const std::string text = random_text(size, "abcdefg");
    buffer<char> pinned{this->backend(), size, pinned_host};
    std::ranges::copy(text, pinned.data());
    ring_memory<TypeParam> memory;
    awkward_source unreadable{"", size, true};
    std::string arrived;
    collect(this->backend(), memory, unreadable, arrived, pinned.data());
    EXPECT_TRUE(arrived == text) << size;
    EXPECT_TRUE(memory[0].pinned.empty());
  }
}

TYPED_TEST(PieceRing, AFailureOnEitherSideStopsItAndLeavesItsMemoryUsable) {
  const std::string text = random_text(9450, "abcdefg");
  ring_memory<TypeParam> memory;
  for (const auto claimed : {std::optional<std::uint64_t>{}, {20'000}}) {
    awkward_source broken{text, claimed, true};
    piece_ring<TypeParam> ring{this->backend(), memory, small_ring, broken};
    EXPECT_THROW(ring.run([](device_piece) { throw std::range_error{"enough"}; }),
                 std::range_error);
    std::string arrived;
    EXPECT_TRUE(
        throws(errc::io, "it broke", [&] { collect(this->backend(), memory, broken, arrived); }));
    EXPECT_TRUE(arrived == text);
  }
}

TYPED_TEST(PieceRing, TellsOfAPauseThatComesAfterAFullPiece) {
  struct stalling_source : io::source {
    outcome read(std::uint64_t offset, std::span<char> into) override {
      if (offset == 0) return {into.size()};
      std::this_thread::sleep_for(patience);
      return {0, ++waits == 3};
    }
    unsigned waits = 0;
  } from;
  ring_memory<TypeParam> memory;
  std::vector<std::pair<std::size_t, bool>> pieces;
  piece_ring<TypeParam>{this->backend(), memory, small_ring, from}.run(
      [&](device_piece next) { pieces.emplace_back(next.host.size(), next.paused); });
  EXPECT_EQ(pieces, (decltype(pieces){{1000, false}, {0, true}}));
}

TYPED_TEST(PieceRing, AnOpenPipeHoldsUpNeitherItsBytesNorAFailure) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  io::detail::file_source from{"/dev/fd/" + std::to_string(ends[0])};
  ring_memory<TypeParam> memory;
  std::string arrived;
  const auto answer = [&](device_piece next) {
    arrived += next.host;
    if (!next.paused) return;
    if (arrived == "ping") {
      ASSERT_EQ(write(ends[1], "pong", 4), 4);
    } else {
      throw std::range_error{"enough"};
    }
  };
  ASSERT_EQ(write(ends[1], "ping", 4), 4);
  piece_ring<TypeParam> ring{this->backend(), memory, small_ring, from};
  EXPECT_THROW(ring.run(answer), std::range_error);
  EXPECT_EQ(arrived, "pingpong");
  for (const int end : ends) close(end);
}

}  // namespace
}  // namespace vyre::test
