// The two ways in which one thread runs a walk's automaton: as a DFA, or as a set of nodes.
//
// A walker has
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
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/scan/spans/walk_image.hpp>

namespace vyre::scan::detail::spans {

/// A thread's array, whose items interleave with those of its warp's other lanes.
template <class T>
struct lane_array {
  T* first = nullptr;
  unsigned stride = 0;

  VYRE_HOST_DEVICE T& operator[](std::uint32_t index) const { return first[index * stride]; }
};

using lane_words = lane_array<std::uint32_t>;

/// The thread's array, of one with `count` items for each thread of the block.
template <class T, class Context>
VYRE_HOST_DEVICE lane_array<T> interleaved(Context& ctx, std::byte* shared, unsigned count) {
  return {reinterpret_cast<T*>(shared) + ctx.warp() * Context::lanes * count + ctx.lane(),
          Context::lanes};
}

/// The automata and the scratch memory, as one thread sees them.
struct thread_memory {
  /// Array 0 is all zero between steps.
  static constexpr unsigned scratch_arrays = 4;

  const std::uint32_t* words;
  const std::uint32_t* hot_words;  ///< The same as far as a DFA's cells, perhaps in shared memory.
  lane_words scratch;
  std::uint32_t array_words;
  std::byte* shared;  ///< The block's shared memory after the hot words.

  [[nodiscard]] VYRE_HOST_DEVICE lane_words array(unsigned index) const {
    return {&scratch[index * array_words], scratch.stride};
  }
};

class table_walker {
 public:
  static constexpr bool deterministic = true;

  VYRE_HOST_DEVICE table_walker(const thread_memory& memory, const walk_image& image)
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

  /// Makes `skim` begin a new walk with the symbol after `context`.
  VYRE_HOST_DEVICE void rest(unsigned context) {
    row_ = at(first_rows_ + 1, 2 * symbols_[context]);
  }

  /// Reads the bytes from index `first` on without a branch, and begins a new walk wherever one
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
  walk_image image_;
  std::uint32_t row_ = 0;
  std::uint32_t matched_ = 0;  // The cell of the last match.
};

/// Keeps a list of the set's words that are not zero, so a step costs only what is active.
template <class Context>
class set_walker {
 public:
  static constexpr bool deterministic = false;

  VYRE_HOST_DEVICE set_walker(const thread_memory& memory, const walk_image& image)
      : words_{memory.words},
        image_{image},
        entered_{memory.array(0)},
        entered_words_{memory.array(1)},
        active_words_{memory.array(2)},
        active_bits_{memory.array(3)} {}

  VYRE_HOST_DEVICE void start(unsigned context) {
    stop();
    const std::uint32_t* takers = set(class_of(context));
    std::uint32_t wanted = all_bits << image_.first_context % 32;
    for (std::uint32_t word = image_.first_context / 32; word < image_.set_words; ++word) {
      activate(word, takers[word] & wanted);
      wanted = all_bits;
    }
  }

  VYRE_HOST_DEVICE void resume(unsigned last, std::uint32_t column) {
    stop();
    const std::uint32_t node = words_[image_.states + class_of(last) * image_.columns + column];
    if (node != no_state) activate(node / 32, 1U << node % 32);
  }

  VYRE_HOST_DEVICE_RARE bool step(unsigned symbol) {
    const std::uint32_t count = enter_successors(class_of(symbol));
    std::uint32_t least = no_rank;
    stop();
    for (std::uint32_t index = 0; index < count; ++index) {
      const std::uint32_t word = entered_words_[index];
      const std::uint32_t bits = entered_[word];
      const std::uint32_t finals = bits & set(image_.classes)[word];
      entered_[word] = 0;
      activate(word, bits ^ finals);
      // Ranks ascend with the nodes.
      if (finals != 0)
        least = vyre::detail::min(least, words_[image_.ranks + lowest(word, finals)]);
    }
    if (least != no_rank) rank_ = least;
    return least != no_rank;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t rank() const { return rank_; }
  [[nodiscard]] VYRE_HOST_DEVICE bool alive() const { return active_ != 0; }
  VYRE_HOST_DEVICE void stop() { active_ = 0; }

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_column(Visit visit) const {
    for_each_node([&](std::uint32_t node) { visit(words_[image_.column_of + node]); });
  }

 private:
  static constexpr std::uint32_t all_bits = ~std::uint32_t{0};

  VYRE_HOST_DEVICE static std::uint32_t lowest(std::uint32_t word, std::uint32_t bits) {
    return word * 32 + Context::countr_zero(bits);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t class_of(unsigned symbol) const {
    return words_[image_.symbols + symbol];
  }

  [[nodiscard]] VYRE_HOST_DEVICE const std::uint32_t* set(std::uint32_t index) const {
    return words_ + image_.takers + index * image_.set_words;
  }

  VYRE_HOST_DEVICE void activate(std::uint32_t word, std::uint32_t bits) {
    if (bits == 0) return;
    active_words_[active_] = word;
    active_bits_[active_++] = bits;
  }

  /// Passes over nodes that an earlier one in their word covers.
  template <class Visit>
  VYRE_HOST_DEVICE void for_each_node(Visit visit) const {
    for (std::uint32_t index = 0; index < active_; ++index) {
      const std::uint32_t word = active_words_[index];
      for (std::uint32_t bits = active_bits_[index]; bits != 0;) {
        const std::uint32_t node = lowest(word, bits);
        visit(node);
        const std::uint32_t next = words_[image_.covers_until + node] - word * 32;
        bits = next < 32 ? bits & (all_bits << next) : 0;
      }
    }
  }

  /// Returns the length of `entered_words_`.
  VYRE_HOST_DEVICE std::uint32_t enter_successors(std::uint32_t symbol_class) {
    const std::uint32_t* takers = set(symbol_class);
    std::uint32_t count = 0;
    std::uint32_t done_first = 1;  // The last range entered, which often holds the next.
    std::uint32_t done_last = 0;
    for_each_node([&](std::uint32_t node) {
      const std::uint32_t contexts = image_.first_context;
      const std::uint32_t row =
          node < contexts ? node : contexts + (node - contexts) * image_.classes + symbol_class;
      const std::uint32_t end = words_[image_.rows + row + 1];
      for (std::uint32_t range = words_[image_.rows + row]; range < end; range += 2) {
        const std::uint32_t first = words_[image_.ranges + range];
        const std::uint32_t last = words_[image_.ranges + range + 1];
        if (done_first <= first && last <= done_last) continue;
        done_first = first;
        done_last = last;
        for (std::uint32_t word = first / 32; word <= last / 32; ++word) {
          std::uint32_t bits = takers[word];
          if (word == first / 32) bits &= all_bits << first % 32;
          if (word == last / 32) bits &= all_bits >> (31 - last % 32);
          if (bits == 0) continue;
          if (entered_[word] == 0) entered_words_[count++] = word;
          entered_[word] |= bits;
        }
      }
    });
    return count;
  }

  const std::uint32_t* words_;
  walk_image image_;
  lane_words entered_;
  lane_words entered_words_;
  lane_words active_words_;
  lane_words active_bits_;
  std::uint32_t active_ = 0;
  std::uint32_t rank_ = no_rank;
};

enum class walker_kind : std::uint8_t { table, set };

template <walker_kind Kind, class Context>
using walker = std::conditional_t<Kind == walker_kind::table, table_walker, set_walker<Context>>;

VYRE_HOST_DEVICE walker_kind kind_of(const walk_image& image) {
  return image.set_words == 0 ? walker_kind::table : walker_kind::set;
}

}  // namespace vyre::scan::detail::spans
