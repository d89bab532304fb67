// The two ways in which one thread runs a search's automaton: as a DFA, or as a set of positions.
//
// A matcher has
//   start(context symbol)
//   resume(last symbol, column)  takes the state that has this column after that symbol, if any
//   step(symbol)                 whether a match ends before the symbol
//   rank()                       the least rank among the last such matches
//   alive(), stop(), for_each_column(visit)
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/context.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/engines/sparse_machine.hpp>
#include <vyre/scan/detail/tables/anchored_tables.hpp>

namespace vyre::scan::detail::anchored {

using lane_words = lane_array<std::uint32_t>;

/// The thread's array, of one with `count` items for each thread of the block.
template <class T, class Context>
VYRE_HOST_DEVICE lane_array<T> interleaved(Context& ctx, std::byte* shared, unsigned count) {
  return {reinterpret_cast<T*>(shared) + ctx.warp() * Context::lanes * count + ctx.lane(),
          Context::lanes};
}

/// The automata and the scratch memory, as one thread sees them.
struct thread_memory {
  static constexpr unsigned scratch_arrays = many_words::item_words;

  const sparse_tables& nfas;
  const std::uint32_t* words;
  const std::uint32_t* hot_words;  ///< The same as far as a DFA's cells, perhaps in shared memory.
  lane_words scratch;
  std::uint32_t array_words;
  std::byte* shared;  ///< The block's shared memory after the hot words.

  [[nodiscard]] VYRE_HOST_DEVICE lane_words array(unsigned index) const {
    return {&scratch[index * array_words], scratch.stride};
  }
};

class table_matcher {
 public:
  static constexpr bool deterministic = true;

  VYRE_HOST_DEVICE table_matcher(const thread_memory& memory, const matcher_image& image)
      : symbols_{memory.hot_words + image.symbols},
        first_rows_{memory.hot_words + image.first_rows},
        cells_{memory.hot_words + image.cells},
        words_{memory.words},
        image_{image} {}

  VYRE_HOST_DEVICE void start(unsigned context) { row_ = at(first_rows_, 2 * symbols_[context]); }

  VYRE_HOST_DEVICE void resume(unsigned last, std::uint32_t column) {
    row_ = at(words_ + image_.states + column, symbols_[last] * image_.columns);
    if (row_ == no_state) stop();
  }

  VYRE_HOST_DEVICE bool step(unsigned symbol) {
    const std::uint32_t cell = row_ + symbols_[symbol];
    const std::uint32_t next = at(cells_, cell);
    row_ = (next & cell_dies) != 0 ? 0 : next & cell_row_mask;
    if ((next & cell_matches) != 0) matched_ = cell;
    return (next & cell_matches) != 0;
  }

  /// Makes `skim` begin a new search with the symbol after `context`.
  VYRE_HOST_DEVICE void rest(unsigned context) {
    row_ = at(first_rows_ + 1, 2 * symbols_[context]);
  }

  /// Reads the bytes from index `first` on without a branch, and begins a new search wherever one
  /// dies. Returns the two flags of each byte's cell, and any `cells` get what `rank_in` takes.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t skim(const vector16& bytes, unsigned first, lane_words cells) {
    std::uint32_t flags = 0;
    std::uint32_t next = row_;
    VYRE_UNROLL
    for (unsigned index = 0; index < sizeof bytes; ++index) {
      const unsigned byte = Context::permute_bytes(bytes.word[index / 4], 0, 0x4440 + index % 4);
      const std::uint32_t cell = (next & cell_row_mask) + symbols_[byte];
      const std::uint32_t read = at(cells_, cell);
      if (cells.stride != 0) cells[index] = cell;
      if (index >= first) next = read;
      flags = Context::funnel_shift_left(flags, next, 30);
    }
    row_ = next & cell_row_mask;
    return flags;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t rank_in(std::uint32_t cell) const {
    return at(words_ + image_.ranks, cell);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t rank() const { return rank_in(matched_); }
  [[nodiscard]] VYRE_HOST_DEVICE bool alive() const { return row_ >= image_.first_live_row; }
  VYRE_HOST_DEVICE void stop() { row_ = 0; }

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_column(Visit visit) const {
    if (alive()) visit(at(cells_ + image_.classes, row_));
  }

 private:
  VYRE_HOST_DEVICE static std::uint32_t at(const std::uint32_t* words, std::uint32_t offset) {
    return *reinterpret_cast<const std::uint32_t*>(reinterpret_cast<const char*>(words) + offset);
  }

  const std::uint32_t* symbols_;
  const std::uint32_t* first_rows_;
  const std::uint32_t* cells_;
  const std::uint32_t* words_;
  matcher_image image_;
  std::uint32_t row_ = 0;
  std::uint32_t matched_ = 0;  // The cell of the last match.
};

/// Its state is the positions that took the last symbol, less the finals.
template <class Context>
class set_matcher {
 public:
  static constexpr bool deterministic = false;

  VYRE_HOST_DEVICE set_matcher(const thread_memory& memory, const matcher_image& image)
      : words_{memory.words}, image_{image}, machine_{memory.nfas, {memory.scratch}} {
    stop();
  }

  VYRE_HOST_DEVICE void start(unsigned context) {
    begin_at(image_.root);
    step(context);
  }

  VYRE_HOST_DEVICE void resume(unsigned last, std::uint32_t column) {
    begin_at(words_[image_.states + words_[image_.symbols + last] * image_.columns + column]);
  }

  VYRE_HOST_DEVICE_RARE bool step(unsigned symbol) {
    std::uint32_t least = no_rank;
    machine_.step(sparse_word::any_symbol);
    machine_.keep([&](std::uint32_t word, std::uint32_t enabled) {
      const std::uint32_t active = enabled & machine_.table(word).masks[symbol];
      const std::uint32_t finals = active & machine_.table(word).roles.accepts;
      for_each_bit(word, finals,
                   [&](std::uint32_t final) { least = min(least, words_[image_.ranks + final]); });
      return active ^ finals;
    });
    if (least != no_rank) rank_ = least;
    return least != no_rank;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t rank() const { return rank_; }
  [[nodiscard]] VYRE_HOST_DEVICE bool alive() const { return !machine_.is_dead(); }
  VYRE_HOST_DEVICE void stop() { machine_.enabled = {image_.first_word, 0}; }

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_column(Visit visit) const {
    machine_.for_each_word(machine_.enabled, [&](std::uint32_t word, std::uint32_t bits) {
      for_each_bit(word, bits,
                   [&](std::uint32_t active) { visit(words_[image_.column_of + active]); });
    });
  }

 private:
  template <class Visit>
  VYRE_HOST_DEVICE static void for_each_bit(std::uint32_t word, std::uint32_t bits, Visit visit) {
    for (; bits != 0; bits &= bits - 1)
      visit(word * sparse_word::bits + Context::countr_zero(bits));
  }

  VYRE_HOST_DEVICE void begin_at(std::uint32_t position) {
    stop();
    if (position != no_state)
      machine_.enable(position / sparse_word::bits, 1U << position % sparse_word::bits);
  }

  const std::uint32_t* words_;
  matcher_image image_;
  sparse_machine<Context, many_words> machine_;
  std::uint32_t rank_ = no_rank;
};

template <matcher_kind Kind, class Context>
using matcher =
    std::conditional_t<Kind == matcher_kind::table, table_matcher, set_matcher<Context>>;

}  // namespace vyre::scan::detail::anchored
