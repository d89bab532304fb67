// An NFA in words of 32 positions, for one thread to step at the cost of the words that are in use.
#pragma once

#include <cstdint>

#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail {

/// Edges that a shift does not follow. Without `targets`, they lead to all of the words from `word`
/// up to `sources`.
struct alignas(16) sparse_jump {
  std::uint32_t sources;  ///< All the positions of the word that have the same jumps.
  std::uint32_t word;
  std::uint32_t targets;
  std::uint32_t next;  ///< In `further_jumps`; 0 ends the list.
};

struct alignas(16) sparse_roles {
  std::uint32_t advances;
  std::uint32_t loops;
  std::uint32_t jumps;
  std::uint32_t accepts;
};

/// 32 positions of a rule, as read in one direction.
struct sparse_word {
  static constexpr unsigned bits = 32;
  /// A symbol that every position takes.
  static constexpr unsigned any_symbol = symbol_count;

  sparse_roles roles;
  std::uint32_t starts;
  std::uint32_t undominated;  ///< These go wherever any position can.
  std::uint32_t chained;      ///< Dominated by the position before.
  std::uint32_t before_cut;   ///< This and the next are the filter's.
  std::uint32_t on_cut;
  std::uint32_t carriers;   ///< From here to `count_id` they are a sweep's.
  std::uint32_t overtaken;  ///< The next position can do all that this one can.
  std::uint32_t wide_loops;
  std::uint32_t loops_with_next;  ///< The next position is tracked with this one.
  std::uint32_t large_cycles;     ///< Those with more positions than can be tracked at once.
  std::uint32_t endless_loops;
  std::uint32_t sleepers;    ///< The gaps in which it can sleep.
  std::uint32_t overflows;   ///< These lead to the next word's first position.
  std::uint32_t stays_near;  ///< These have no jump within the word.
  std::uint32_t count_id;    ///< Not 0 if the word lies within a long count.
  std::uint32_t masks[any_symbol + 1];
  sparse_jump jumps[bits];

  [[nodiscard]] VYRE_HOST_DEVICE bool is_tracked_with_next(std::uint32_t position) const {
    return (loops_with_next >> position % bits & 1U) != 0;
  }
};

/// Some positions of one word.
struct alignas(8) word_bits {
  std::uint32_t word;
  std::uint32_t bits;
};

struct sparse_tables {
  const sparse_word* words;
  const sparse_jump* further_jumps;
};

}  // namespace vyre::scan::detail
