// Each form of the CPU's vector operations, against the definition in bytes.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include <vyre/backends/cpu/vector_unit.hpp>

namespace vyre::detail::cpu {
namespace {

std::vector<std::uint16_t> passing_windows(const window_search& search,
                                           const std::vector<std::uint8_t>& bytes,
                                           std::size_t size) {
  std::vector<std::uint16_t> offsets;
  for (std::size_t offset = 0; offset < size; offset += search.stride) {
    std::uint32_t halves[2]{search.set_bits, search.set_bits};
    for (unsigned index = 0; index < 8; ++index)
      halves[index / 4] |= std::uint32_t{bytes[offset + index]} << (index % 4 * 8);
    const std::uint32_t hashed =
        halves[0] * search.hash.low_multiplier + halves[1] * search.hash.high_multiplier;
    const std::uint32_t word =
        search.words[hashed / ((std::uint64_t{1} << 32U) / search.filter.words)];
    if ((bloom_filter::bits_of(hashed) & ~word) == 0)
      offsets.push_back(static_cast<std::uint16_t>(offset));
  }
  return offsets;
}

TEST(VectorUnits, FindTheSameWindows) {
  std::mt19937 engine{1};
  const auto random = [&] { return static_cast<std::uint32_t>(engine()); };
  for (unsigned run = 0; run < 200; ++run) {
    std::vector<std::uint32_t> words(2U << run % 13);
    for (std::uint32_t& word : words) {
      word = random();
      word = run % 7 == 0 ? ~0U : word & random();
    }
    const std::size_t size = run % 5 * window_search::block_bytes;
    std::vector<std::uint8_t> bytes(size + window_search::overhang);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
    const window_search search{{random(), random()},
                               run % 3 * 0x10101010,
                               1U << run % 4,
                               {static_cast<std::uint32_t>(words.size())},
                               words.data()};
    for (const vector_unit& unit : vector_units()) {
      std::vector<std::uint16_t> found(size);
      found.resize(unit.find_windows(search, bytes.data(), size, found.data()));
      std::ranges::sort(found);
      EXPECT_EQ(found, passing_windows(search, bytes, size)) << unit.name << ", run " << run;
    }
  }
}

}  // namespace
}  // namespace vyre::detail::cpu
