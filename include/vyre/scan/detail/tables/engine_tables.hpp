// What the engines read: views of a group's tables. One type serves them all, so that the host code
// around a launch is compiled once, not once for each engine.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/detail/tables/report.hpp>

namespace vyre::scan::detail {

using vyre::detail::team_kind;

enum class table_layout {
  direct,   ///< Up to 256 states, a column for each symbol, in shared memory.
  classed,  ///< 16-bit states, a column for each class of symbols, in shared memory.
  global,   ///< 32-bit states and classes, left to the caches.
};

/// The edges that a step can follow. Each kind takes in those before it, and costs more.
enum class step_kind {
  shift,    ///< To the next position.
  skip,     ///< On through runs of optional positions, and from a position to itself.
  general,  ///< Anywhere, by a table of jumps.
};

/// How a bit-parallel engine holds its positions, one part for each thread of the team.
struct word_shape {
  team_kind team_width;
  unsigned part_bits;
  step_kind step;
  bool linked;  ///< Whether a rule may span parts. If none does, a step needs no collective.
  friend constexpr bool operator==(const word_shape&, const word_shape&) = default;
};

/// The reports of a state form a list, so that the usual single one costs a single load.
struct alignas(8) report_link {
  report found;
  std::uint32_t next;  ///< 0 ends the list.
};

/// A table's image opens with the column of each byte; the rows follow.
inline constexpr std::uint32_t table_rows_at = 256;

struct table_view {
  const vector16* image;
  std::uint32_t image_bytes;
  std::uint32_t row_bytes;
  std::uint32_t first_mark_column;
  std::uint32_t first_accepting;  ///< State 0 is the empty one, and the accepting states come last.
  const report_link* reports;
};

/// One bit for each position in each.
template <class Bits>
struct position_roles {
  Bits starts;
  Bits advances;  ///< Has an edge to the next position.
  Bits optional;  ///< Whatever advances to it also advances to the next.
  Bits loops;     ///< Has an edge to itself.
  Bits jumps;     ///< Has edges besides these.
  Bits accepts;
};

/// A jump's targets within one word of the whole vector.
template <class Word>
struct jump_target {
  Word bits;
  std::uint32_t index;
};

/// The positions form one bit vector, cut into parts of a few words.
template <class Word>
struct word_tables {
  std::uint32_t parts;
  const Word* masks;      ///< By symbol, then part: the positions that take the symbol.
  const Word* roles;      ///< By part.
  const report* reports;  ///< By position.
  /// By position, the part that it jumps to, where no rule leaves its part.
  const Word* near_jumps;
  /// Otherwise, rows of targets by position.
  const std::uint32_t* jump_offsets;
  const jump_target<Word>* jump_targets;
};

inline constexpr unsigned max_thread_bits = 256;

template <class Word>
struct engine_data {
  table_view table;
  word_tables<Word> words;
  /// A copy of the first part's roles, which a thread word then reads as constants.
  alignas(16) Word first_roles[sizeof(position_roles<char>) * max_thread_bits / (8 * sizeof(Word))];
  std::byte* workspace;
};

/// The phase of a position that can outlive a segment. Each symbol moves a live position to the
/// next of `period` phases, so positions of different phases never meet, and may share a guess.
struct carrier_phase {
  std::uint32_t first_class;  ///< The class of phase 0 of its loops.
  std::uint32_t period;
  std::uint32_t phase;
};

/// The *carriers* of a group are its positions on or between loops. They are in classes that never
/// meet.
template <class Word>
struct carrier_tables {
  const Word* carriers;         ///< A bit for each position. Null for a DFA.
  const carrier_phase* phases;  ///< By position.
  const std::uint32_t* class_offsets;
  const std::uint32_t* class_members;
};

}  // namespace vyre::scan::detail
