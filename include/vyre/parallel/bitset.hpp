// Sets of ids as bits of 32-bit words, lowest bit first, and a balanced loop over their members.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_segments.hpp>
#include <vyre/parallel/warp_set.hpp>

namespace vyre::detail {

inline constexpr std::uint32_t bits_in_word = 32;

VYRE_HOST_DEVICE constexpr std::uint32_t words_for(std::uint32_t ids) {
  return ceil_div(ids, bits_in_word);
}
VYRE_HOST_DEVICE constexpr std::uint32_t word_of(std::uint32_t id) {
  return id / bits_in_word;
}
VYRE_HOST_DEVICE constexpr std::uint32_t bit_of(std::uint32_t id) {
  return 1U << (id % bits_in_word);
}

/// The bits of a word that stand for ids below `ids`.
VYRE_HOST_DEVICE constexpr std::uint32_t bits_in_use(std::uint32_t word, std::uint32_t ids) {
  return word < word_of(ids) ? ~0U : bit_of(ids) - 1;
}

/// The place of the set bit that has `rank` set bits below it.
template <class Context>
VYRE_HOST_DEVICE unsigned select_bit(std::uint32_t bits, std::uint32_t rank) {
  if constexpr (Context::lanes == 1) {
    for (; rank != 0; --rank) bits &= bits - 1;
    return Context::countr_zero(bits);
  }
  unsigned place = 0;
  VYRE_UNROLL
  for (unsigned width = bits_in_word / 2; width > 0; width /= 2) {
    const unsigned below = Context::popcount((bits >> place) & ((1U << width) - 1));
    if (rank >= below) {
      rank -= below;
      place += width;
    }
  }
  return place;
}

/// A warp collective: adds the id of each lane with `wanted` to a set. Neighbouring lanes that
/// share a word share an atomic, since atomics on one word take turns.
template <class Context>
VYRE_HOST_DEVICE void insert_from_warp(Context& ctx, std::uint32_t* set, std::uint32_t id,
                                       bool wanted) {
  if (!ctx.any(wanted)) return;
  const bool continues = ctx.shuffle_up(word_of(id), 1) == word_of(id) && ctx.lane() != 0;
  const std::uint64_t continuing = ctx.ballot(continues);
  const unsigned rank = Context::countl_zero(~continuing << (63 - ctx.lane()));
  const std::uint32_t bits = unite_runs(ctx, rank, wanted ? bit_of(id) : 0U);
  const bool ends_run = (continuing >> ctx.lane() & 2U) == 0;
  if (ends_run && bits != 0) relaxed::set_bits(ctx, set + word_of(id), bits);
}

/// Calls `word_at(index)` once for each word, and `visit(id)` in whole warps for the members, with
/// `no_id` in the lanes left over. `Unroll` visits at a time are free to overlap their loads.
template <unsigned Unroll = 1, class Context, class WordAt, class Visit>
VYRE_HOST_DEVICE void for_each_member(Context& ctx, warp_set workers, std::uint32_t words,
                                      WordAt word_at, Visit visit) {
  if constexpr (Context::lanes == 1) {
    workers.for_each(ctx, words, [&](std::uint64_t index) {
      const auto word = static_cast<std::uint32_t>(index);
      for (std::uint32_t bits = word_at(word); bits != 0; bits &= bits - 1) {
        visit(word * bits_in_word + Context::countr_zero(bits));
      }
    });
  } else {
    // A warp's words lie far apart, so that a cluster of members is shared by many warps.
    for (std::uint32_t first = workers.warp; first < words;
         first += workers.warps * Context::lanes) {
      const std::uint32_t word = first + ctx.lane() * workers.warps;
      const std::uint32_t bits = word < words ? word_at(word) : 0U;
      if (!ctx.any(bits != 0)) continue;
      const warp_segments members{ctx, Context::popcount(bits)};
      for (std::uint32_t row = 0; row < members.total(); row += Unroll * Context::lanes) {
        VYRE_UNROLL
        for (unsigned i = 0; i < Unroll; ++i) {
          const segment_item item = members.item_of(ctx, row + i * Context::lanes);
          const std::uint32_t id = (first + item.owner * workers.warps) * bits_in_word +
                                   select_bit<Context>(ctx.shuffle(bits, item.owner), item.rank);
          visit(item.exists ? id : no_id);
        }
      }
    }
  }
}

}  // namespace vyre::detail
