// The tables for an *anchored search*: a run from one given offset, forwards or backwards, that
// looks for the farthest offset at which a match is complete. Starts and tokens are both found that
// way.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include <vyre/scan/detail/tables/plan.hpp>

namespace vyre::scan::detail::anchored {

/// A rank is an id's place among the program's ids.
inline constexpr std::uint32_t no_rank = ~std::uint32_t{0};
inline constexpr std::uint32_t no_state = ~std::uint32_t{0};

/// A DFA's cell is the next row with these flags. Rows, and classes within them, count in bytes.
inline constexpr std::uint32_t cell_bytes = sizeof(std::uint32_t);
inline constexpr std::uint32_t cell_matches = 1;  ///< A match ends before the symbol.
/// The search dies. A lexer's next row is then that of a new search which begins with the symbol.
inline constexpr std::uint32_t cell_dies = 2;
inline constexpr std::uint32_t cell_row_mask = ~(cell_matches | cell_dies);

/// Where the parts of one framed automaton lie in an array of words. A *state* is a row of a DFA's
/// cells, or else a position of an NFA. States that are never entered on the same
/// symbol share a *column*, so that a table with an entry for each state at some offset is narrow.
struct matcher_image {
  std::uint32_t set_words;  ///< The words in a set of positions; 0 for a DFA.
  std::uint32_t classes;
  std::uint32_t columns;
  std::uint32_t first_word;      ///< For an NFA: among the sparse words.
  std::uint32_t root;            ///< Its position that leads to the contexts.
  std::uint32_t first_live_row;  ///< For a DFA.

  // The rest are offsets into the array.
  std::uint32_t symbols;  ///< By symbol: its class.
  std::uint32_t states;   ///< By class, then column: a state, or `no_state`.
  std::uint32_t ranks;    ///< By cell or position.

  /// By class: the row of a search that begins after it, then a dead one.
  std::uint32_t first_rows;
  std::uint32_t cells;  ///< A row has one for each class, and then its column.

  std::uint32_t column_of;  ///< By position.
};

enum class matcher_kind : std::uint8_t { table, set };

VYRE_HOST_DEVICE matcher_kind kind_of(const matcher_image& image) {
  return image.set_words == 0 ? matcher_kind::table : matcher_kind::set;
}

inline constexpr std::uint64_t max_text_bytes = std::uint64_t{1} << 40;
/// In the automaton of one id, or of one lexer.
inline constexpr std::size_t max_positions = std::size_t{1} << 24;
inline constexpr std::uint64_t min_chunk_bytes = sizeof(vector16);

/// A DFA's links are 1 more than a column, or 0. Otherwise they are a set of columns.
inline std::uint32_t link_words(const matcher_image& image) {
  return kind_of(image) == matcher_kind::table ? 1 : ceil_div(image.columns, 32U);
}

/// The chunk size at which the tables, a lexer's hops included, are no larger than the text.
inline std::uint64_t natural_chunk_bytes(const matcher_image& image) {
  const std::uint64_t row_bytes = std::uint64_t{image.columns} * (16 + 4 * link_words(image));
  return std::bit_ceil(max(row_bytes, 2 * min_chunk_bytes));
}

/// `options::chunk_bytes` as a size that searches can use.
inline std::uint64_t usable_chunk_bytes(std::uint64_t wanted) {
  return std::bit_ceil(min(max(wanted, min_chunk_bytes), max_text_bytes));
}

/// In device memory.
struct anchored_tables {
  const std::uint32_t* words = nullptr;
  sparse_tables nfas{};
  std::uint32_t set_words = 0;  ///< The most of any image.
  table_store memory;
};

/// One automaton for all of a program's rules.
struct token_plan {
  anchored_tables tables;
  matcher_image image;
};

[[nodiscard]] token_plan plan_tokens(const program& rules, const options& choices, uploader device);

inline constexpr std::uint32_t no_search = ~std::uint32_t{0};

struct start_rule {
  std::uint32_t id;
  std::uint32_t length;  ///< Of every match, for an id that needs no search.
  std::uint32_t search;  ///< An index among the `start_search`s, or `no_search`.
};

struct start_search {
  matcher_image image;
  std::uint64_t first_carried;  ///< The columns of the searches before this one.
  /// The bytes between two looks at the budget. A table would not shorten a search of this length.
  std::uint64_t stretch_bytes;
};

/// A reversed automaton for each id whose matches differ in length.
struct start_plan {
  anchored_tables tables;
  std::vector<start_rule> rules;
  std::vector<start_search> searches;
  std::uint64_t columns = 0;        ///< Of all the searches.
  std::uint32_t longest_fixed = 0;  ///< Among the ids that need no search.
};

[[nodiscard]] start_plan plan_starts(const program& rules, const options& choices, uploader device);

}  // namespace vyre::scan::detail::anchored
