// The active positions of one automaton, in a thread's workspace. It costs the words that are in
// use, and is what a sweep steps where no state of its DFA has been built.
#pragma once

#include <cstdint>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/engines/sparse_machine.hpp>
#include <vyre/scan/detail/tables/sweep_tables.hpp>

namespace vyre::scan::detail {

template <class Context>
class active_set {
 public:
  // These hold after `reduce`.
  std::uint32_t size = 0;  ///< In words.
  bool accepts = false;

  /// `memory` has room for twice the automaton's words.
  VYRE_HOST_DEVICE active_set(const sweep_data& data, const sweep_automaton& automaton,
                              std::uint32_t* memory)
      : data_{data},
        tables_{data.nfas.words + automaton.first_word},
        words_{automaton.words},
        block_shift_{32 - Context::countl_zero((automaton.words - 1) / 64)},
        bits_{memory},
        spare_{memory + automaton.words} {}

  [[nodiscard]] VYRE_HOST_DEVICE const sparse_word& table(std::uint32_t word) const {
    return tables_[word];
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t operator[](std::uint32_t word) const {
    return (blocks_ >> (word >> block_shift_) & 1U) != 0 ? bits_[word] : 0;
  }

  VYRE_HOST_DEVICE void add(std::uint32_t word, std::uint32_t bits) {
    if (bits == 0) return;
    const std::uint32_t block = word >> block_shift_;
    if ((blocks_ >> block & 1U) != 0) {
      bits_[word] |= bits;
      return;
    }
    blocks_ |= std::uint64_t{1} << block;
    for (std::uint32_t each = block << block_shift_; each < end_of(block); ++each)
      bits_[each] = each == word ? bits : 0;
  }

  /// Calls `visit(word, bits)` for the words in use, in ascending order.
  template <class Visit>
  VYRE_HOST_DEVICE void for_each_word(Visit visit) const {
    for_each_of(bits_, blocks_, visit);
  }

  /// A begin mark also ends all that came before it.
  VYRE_HOST_DEVICE void step(std::uint32_t symbol) {
    const std::uint64_t old_blocks = symbol == text_begin ? 0 : blocks_;
    std::uint32_t* const old_bits = bits_;
    bits_ = spare_;
    spare_ = old_bits;
    blocks_ = 0;
    for_each_of(old_bits, old_blocks, [&](std::uint32_t word, std::uint32_t bits) {
      for_each_successor<Context, true>(
          data_.nfas, table(word), Context::load_readonly(&table(word).roles), {word, bits},
          [&](std::uint32_t to, std::uint32_t targets) {
            add(to, targets & Context::load_readonly(table(to).masks + symbol));
          });
    });
  }

  VYRE_HOST_DEVICE void add_starts(std::uint32_t column) {
    const std::uint32_t end = Context::load_readonly(data_.start_offsets + column + 1);
    VYRE_ROLLED
    for (std::uint32_t at = Context::load_readonly(data_.start_offsets + column); at < end; ++at) {
      const word_bits start = Context::load_readonly(data_.starts + at);
      add(start.word, start.bits);
    }
  }

  /// Keeps only the first position of each run such as `.{0,200}`, which can do what the later ones
  /// can. Without that, a DFA would have a state for each of their subsets.
  VYRE_HOST_DEVICE void reduce() {
    size = 0;
    accepts = false;
    std::uint32_t carry = 0;
    std::uint32_t next = 0;
    for_each_word([&](std::uint32_t word, std::uint32_t bits) {
      for (; carry != 0 && next < word; ++next) carry = table(next).chained == ~0U ? 1 : 0;
      const std::uint32_t chained = Context::load_readonly(&table(word).chained);
      const std::uint32_t heads = (bits << 1U | carry) & chained;
      const std::uint32_t covered = (((chained + heads) ^ chained) | heads) & chained;
      carry = (bits | covered) >> 31U;
      next = word + 1;
      if ((bits & covered) != 0) bits_[word] = bits &= ~covered;
      size += bits != 0 ? 1U : 0U;
      accepts = accepts || (bits & Context::load_readonly(&table(word).roles.accepts)) != 0;
    });
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t hash(std::uint64_t seed) const {
    for_each_word([&](std::uint32_t word, std::uint32_t bits) {
      seed = (seed + (std::uint64_t{word} << 32U | bits)) * 0x9E3779B97F4A7C15U + (seed >> 29U);
    });
    return vyre::detail::mix_bits(seed);
  }

  /// Once for each rule that accepts. `reports` is by position.
  template <class Visit>
  VYRE_HOST_DEVICE void for_each_report(const report* reports, Visit visit) const {
    report last{absent};
    for_each_word([&](std::uint32_t word, std::uint32_t bits) {
      for (bits &= table(word).roles.accepts; bits != 0; bits &= bits - 1) {
        const report found = reports[word * sparse_word::bits + Context::countr_zero(bits)];
        if (found.code != last.code) visit(last = found);
      }
    });
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t end_of(std::uint32_t block) const {
    return min((block + 1) << block_shift_, words_);
  }

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_of(const std::uint32_t* bits, std::uint64_t blocks,
                                    Visit visit) const {
    VYRE_ROLLED
    for (; blocks != 0; blocks &= blocks - 1) {
      const std::uint32_t block = Context::countr_zero(blocks);
      VYRE_ROLLED
      for (std::uint32_t word = block << block_shift_; word < end_of(block); ++word) {
        if (bits[word] != 0) visit(word, bits[word]);
      }
    }
  }

  const sweep_data& data_;
  const sparse_word* tables_;
  std::uint32_t words_;
  std::uint32_t block_shift_;  // The words form up to 64 blocks.
  std::uint64_t blocks_ = 0;   // Those whose words are valid.
  std::uint32_t* bits_;
  std::uint32_t* spare_;
};

/// A warp's memory for active sets, in a unit for each lane. A large automaton needs several units,
/// so its lanes take turns.
struct set_workspace {
  static constexpr std::uint32_t max_units = 32;

  std::uint32_t* memory;
  std::uint32_t* locks;  ///< By warp: a bit for each unit. Null if no lanes ever share one.
  std::uint32_t unit_words;

  template <class Context, class Work>
  VYRE_HOST_DEVICE void lend(Context& ctx, std::uint32_t words, Work work) const {
    constexpr std::uint32_t units = min(Context::lanes, max_units);
    const std::uint64_t warp = ctx.global_thread() / Context::lanes;
    std::uint32_t needed = 1;
    while (needed * unit_words < words) needed *= 2;
    const std::uint32_t first = ctx.lane() % units / needed * needed;
    const std::uint32_t own = ~0U >> (max_units - needed) << first;
    // The work is inside the loop, since lanes in lockstep leave a loop together.
    VYRE_ROLLED
    for (bool done = false; !done;) {
      if (locks != nullptr && !try_lock(ctx, locks + warp, own)) continue;
      work(memory + (warp * units + first) * unit_words);
      if (locks != nullptr)
        ctx.atomic_add(locks + warp, 0U - own, memory_order::release, memory_scope::block);
      done = true;
    }
  }

 private:
  template <class Context>
  VYRE_HOST_DEVICE static bool try_lock(Context& ctx, std::uint32_t* lock, std::uint32_t own) {
    std::uint32_t held = ctx.atomic_load(lock, memory_order::relaxed, memory_scope::device);
    while ((held & own) == 0) {
      const std::uint32_t found = ctx.atomic_compare_exchange(
          lock, held, held | own, memory_order::acquire, memory_scope::block);
      if (found == held) return true;
      held = found;
    }
    return false;
  }
};

}  // namespace vyre::scan::detail
