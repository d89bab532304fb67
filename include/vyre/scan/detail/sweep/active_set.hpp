// The active positions of one automaton, in a thread's memory. It costs the words that are in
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

  VYRE_HOST_DEVICE active_set(const sweep_data& data, const sweep_automaton& automaton)
      : data_{data},
        tables_{data.nfas.words + automaton.first_word},
        words_{automaton.words},
        has_overtaken_{automaton.has_overtaken},
        block_shift_{32 - Context::countl_zero((automaton.words - 1) / 64)} {}

  /// Empties it. `memory` has room for twice the automaton's words.
  VYRE_HOST_DEVICE void move_to(std::uint32_t* memory) {
    memory_ = memory;
    blocks_ = 0;
    size = 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE const sparse_word& table(std::uint32_t word) const {
    return tables_[word];
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t operator[](std::uint32_t word) const {
    return (blocks_ >> (word >> block_shift_) & 1U) != 0 ? held()[word] : 0;
  }

  VYRE_HOST_DEVICE void add(std::uint32_t word, std::uint32_t bits) {
    if (bits == 0) return;
    const std::uint32_t block = word >> block_shift_;
    if ((blocks_ >> block & 1U) != 0) {
      held()[word] |= bits;
      return;
    }
    blocks_ |= std::uint64_t{1} << block;
    for (std::uint32_t each = block << block_shift_; each < end_of(block); ++each)
      held()[each] = each == word ? bits : 0;
  }

  /// Calls `visit(word, bits)` for the words in use, in ascending order.
  template <class Visit>
  VYRE_HOST_DEVICE void for_each_word(Visit visit) const {
    for_each_of(held(), blocks_, visit);
  }

  /// A begin mark also ends all that came before it.
  VYRE_HOST_DEVICE void step(std::uint32_t symbol) {
    const std::uint64_t old_blocks = symbol == text_begin ? 0 : blocks_;
    const std::uint32_t* const old_bits = held();
    half_ ^= words_;
    blocks_ = 0;
    for_each_of(old_bits, old_blocks, [&](std::uint32_t word, std::uint32_t bits) {
      for_each_successor<Context, true>(
          data_.nfas, table(word), Context::load_readonly(&table(word).roles), {word, bits},
          [&](std::uint32_t to, std::uint32_t targets) {
            add(to, targets & Context::load_readonly(table(to).masks + symbol));
          });
    });
  }

  /// Gives each word, in ascending order, the bits `next(word, bits)`.
  template <class Next>
  VYRE_HOST_DEVICE void replace_words(Next next) {
    const active_set old = *this;
    half_ ^= words_;
    blocks_ = 0;
    VYRE_ROLLED
    for (std::uint32_t word = 0; word < words_; ++word) add(word, next(word, old[word]));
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
  /// can, and the last of one such as `.{200,}`. Without that, a DFA would have a state for each of
  /// their subsets.
  VYRE_HOST_DEVICE void reduce() {
    if (has_overtaken_) drop_overtaken();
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
      if ((bits & covered) != 0) held()[word] = bits &= ~covered;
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
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* held() const { return memory_ + half_; }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t end_of(std::uint32_t block) const {
    return min((block + 1) << block_shift_, words_);
  }

  VYRE_HOST_DEVICE void drop_overtaken() {
    std::uint32_t from_above = 0;
    VYRE_ROLLED
    for (std::uint32_t word = end_of(63 - Context::countl_zero(blocks_ | 1U)); word-- > 0;) {
      const std::uint32_t bits = (*this)[word];
      if ((bits | from_above) == 0) continue;
      std::uint32_t passes = Context::load_readonly(&table(word).overtaken);
      std::uint32_t covered = (bits >> 1U | from_above << 31U) & passes;
      VYRE_UNROLL
      for (unsigned distance = 1; distance < 32; distance *= 2) {
        covered |= covered >> distance & passes;
        passes &= passes >> distance;
      }
      from_above = (bits | covered) & 1U;
      if ((bits & covered) != 0) held()[word] = bits & ~covered;
    }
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
  bool has_overtaken_;
  std::uint32_t block_shift_;  // The words form up to 64 blocks.
  std::uint64_t blocks_ = 0;   // Those whose words are valid.
  std::uint32_t* memory_ = nullptr;
  std::uint32_t half_ = 0;  // A step reads one, and writes the other.
};

/// For the automata that are too large for a thread's own memory: one set for each warp, at which
/// its lanes take turns.
struct set_workspace {
  std::uint32_t* memory;
  std::uint32_t* locks;
  std::uint32_t warp_words;

  /// Null if another lane has it. A lane that is refused must let the others go on before it asks
  /// again.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t* try_take(Context& ctx) const {
    const std::uint64_t warp = ctx.global_thread() / Context::lanes;
    if (ctx.atomic_or(locks + warp, 1U, memory_order::acquire, memory_scope::block) != 0)
      return nullptr;
    return memory + warp * warp_words;
  }

  template <class Context>
  VYRE_HOST_DEVICE void give_back(Context& ctx) const {
    ctx.atomic_store(locks + ctx.global_thread() / Context::lanes, 0U, memory_order::release,
                     memory_scope::block);
  }
};

}  // namespace vyre::scan::detail
