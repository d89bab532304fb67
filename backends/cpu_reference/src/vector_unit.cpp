// Each function here is compiled for its own instruction set, whatever the build's flags are.
#include <vyre/backends/cpu/vector_unit.hpp>

#include <array>
#include <bit>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace vyre::detail::cpu {
namespace {

#ifdef __x86_64__

// Vectors go by reference, since their callers are compiled without those registers until they are
// inlined.

struct avx2 {
  using words = std::uint32_t __attribute__((vector_size(32)));

  [[gnu::target("avx2")]] static void gather(const std::uint32_t* table, words& indices) {
    indices =
        words(_mm256_i32gather_epi32(reinterpret_cast<const int*>(table), __m256i(indices), 4));
  }
  [[gnu::target("avx2")]] static void gather_small(const std::uint32_t* table, words& indices) {
    gather(table, indices);
  }
  [[gnu::target("avx2")]] static std::uint32_t low_bits(const words& values) {
    return static_cast<std::uint32_t>(_mm256_movemask_ps(__m256(values << 31U)));
  }
  /// Of the two vectors from `bytes` on.
  [[gnu::target("avx2")]] static void load_even(const std::uint8_t* bytes, words& even) {
    const auto* pair = reinterpret_cast<const float*>(bytes);
    const __m256 mixed = _mm256_shuffle_ps(_mm256_loadu_ps(pair), _mm256_loadu_ps(pair + 8), 0x88);
    even = words(_mm256_permute4x64_epi64(__m256i(mixed), 0xD8));
  }
};

struct avx512 {
  using words = std::uint32_t __attribute__((vector_size(64)));

  [[gnu::target("avx512f")]] static void gather(const std::uint32_t* table, words& indices) {
    const auto at = __m512i(indices);
    indices = words(_mm512_mask_i32gather_epi32(at, 0xFFFF, at, table, 4));
  }
  /// A small table fits the registers, and four permutations take less time than a gather.
  [[gnu::target("avx512f")]] static void gather_small(const std::uint32_t* table, words& indices) {
    static_assert(window_search::small_words == 128);
    words quarters[4];
#pragma GCC unroll 4
    for (std::size_t index = 0; index < 4; ++index) {
      quarters[index] =
          words(_mm512_permutex2var_epi32(_mm512_loadu_si512(table + 32 * index), __m512i(indices),
                                          _mm512_loadu_si512(table + 32 * index + 16)));
    }
    const auto is_odd = (indices & 32U) != 0;
    indices = (indices & 64U) != 0 ? (is_odd ? quarters[3] : quarters[2])
                                   : (is_odd ? quarters[1] : quarters[0]);
  }
  [[gnu::target("avx512f")]] static std::uint32_t low_bits(const words& values) {
    return _mm512_test_epi32_mask(__m512i(values), _mm512_set1_epi32(1));
  }
  [[gnu::target("avx512f")]] static void load_even(const std::uint8_t* bytes, words& even) {
    constexpr words picks{0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    even = words(_mm512_permutex2var_epi32(_mm512_loadu_si512(bytes), __m512i(picks),
                                           _mm512_loadu_si512(bytes + 64)));
  }
};

/// A load from any offset gives the windows at every fourth byte from there.
template <class Unit, unsigned Stride>
[[gnu::always_inline]] inline std::uint32_t search_by(const window_search& search,
                                                      const std::uint8_t* bytes, std::size_t size,
                                                      std::uint16_t* offsets) {
  using words = typename Unit::words;
  constexpr unsigned spacing = Stride == 8 ? 8 : 4;
  constexpr unsigned width = sizeof(words) / 4;
  const window_search own = search;
  const auto word_shift = static_cast<std::uint32_t>(std::countl_zero(own.filter.words) + 1);
  std::uint32_t found = 0;
  for (std::size_t first = 0; first < size; first += width * spacing) {
    std::uint64_t passed = 0;
#pragma GCC unroll 4
    for (unsigned phase = 0; phase < spacing / Stride; ++phase) {
      const std::uint8_t* at = bytes + first + phase * Stride;
      words low;
      words high;
      if constexpr (Stride == 8) {
        Unit::load_even(at, low);
        Unit::load_even(at + 4, high);
      } else {
        __builtin_memcpy(&low, at, sizeof low);
        __builtin_memcpy(&high, at + 4, sizeof high);
      }
      const words hashed = (low | own.set_bits) * own.hash.low_multiplier +
                           (high | own.set_bits) * own.hash.high_multiplier;
      words word = hashed >> word_shift;
      if (own.filter.words == window_search::small_words) {
        Unit::gather_small(own.words, word);
      } else {
        Unit::gather(own.words, word);
      }
      word = word >> (hashed >> bloom_filter::first_shift & 31U) &
             word >> (hashed >> bloom_filter::second_shift & 31U);
      passed |= std::uint64_t{Unit::low_bits(word)} << (phase * width);
    }
    for (; passed != 0; passed &= passed - 1) {
      const auto bit = static_cast<unsigned>(std::countr_zero(passed));
      offsets[found++] =
          static_cast<std::uint16_t>(first + bit % width * spacing + bit / width * Stride);
    }
  }
  return found;
}

template <class Unit>
[[gnu::always_inline]] inline std::uint32_t search_with(const window_search& search,
                                                        const std::uint8_t* bytes, std::size_t size,
                                                        std::uint16_t* offsets) {
  if (search.stride == 1) return search_by<Unit, 1>(search, bytes, size, offsets);
  if (search.stride == 2) return search_by<Unit, 2>(search, bytes, size, offsets);
  if (search.stride == 4) return search_by<Unit, 4>(search, bytes, size, offsets);
  return search_by<Unit, 8>(search, bytes, size, offsets);
}

[[gnu::target("avx2"), gnu::flatten]] std::uint32_t find_with_avx2(const window_search& search,
                                                                   const std::uint8_t* bytes,
                                                                   std::size_t size,
                                                                   std::uint16_t* offsets) {
  return search_with<avx2>(search, bytes, size, offsets);
}

[[gnu::target("avx512f"), gnu::flatten]] std::uint32_t find_with_avx512(const window_search& search,
                                                                        const std::uint8_t* bytes,
                                                                        std::size_t size,
                                                                        std::uint16_t* offsets) {
  return search_with<avx512>(search, bytes, size, offsets);
}

#endif

}  // namespace

std::span<const vector_unit> vector_units() {
  static constexpr std::array all{
#ifdef __x86_64__
      vector_unit{"AVX-512", find_with_avx512}, vector_unit{"AVX2", find_with_avx2},
#endif
      vector_unit{"none", find_windows_one_by_one}};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return all;
  if (__builtin_cpu_supports("avx2")) return std::span{all}.subspan(1);
#endif
  return std::span{all}.last(1);
}

}  // namespace vyre::detail::cpu
