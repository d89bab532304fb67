// Where the parts of a walk's automaton lie in an array of words. The host writes the array, and
// the walkers read it.
#pragma once

#include <cstdint>

namespace vyre::scan::detail::spans {

/// A rank is an id's place among the program's ids.
inline constexpr std::uint32_t no_rank = ~std::uint32_t{0};
inline constexpr std::uint32_t no_state = ~std::uint32_t{0};

/// A DFA's cell is the next row with these flags. Rows, and classes within them, count in bytes.
inline constexpr std::uint32_t cell_bytes = sizeof(std::uint32_t);
inline constexpr std::uint32_t cell_matches = 1;  ///< A match ends before the symbol.
/// The walk dies. A lexer's next row is then that of a new walk which begins with the symbol.
inline constexpr std::uint32_t cell_dies = 2;
inline constexpr std::uint32_t cell_row_mask = ~(cell_matches | cell_dies);

/// A *state* is a row of a DFA's cells, or else a node. States that are never entered on the same
/// symbol share a *column*, so that a table with an entry for each state at some offset is narrow.
struct walk_image {
  std::uint32_t set_words;  ///< The words in a set of nodes; 0 for a DFA.
  std::uint32_t classes;
  std::uint32_t columns;
  std::uint32_t first_context;   ///< For sets.
  std::uint32_t first_live_row;  ///< For a DFA.

  // The rest are offsets into the array.
  std::uint32_t symbols;  ///< By symbol: its class.
  std::uint32_t states;   ///< By class, then column: a state, or `no_state`.
  std::uint32_t ranks;    ///< By cell or node.

  std::uint32_t first_rows;  ///< By class: the row of a walk that begins after it, then a dead one.
  std::uint32_t cells;       ///< A row has one for each class, and then its column.

  std::uint32_t takers;  ///< By class, the set of nodes that take it; then the set of finals.
  std::uint32_t column_of;
  std::uint32_t covers_until;
  std::uint32_t rows;    ///< Offsets into `ranges`: by node, but by class too for the contexts.
  std::uint32_t ranges;  ///< The first and last nodes of each range of successors.
};

}  // namespace vyre::scan::detail::spans
