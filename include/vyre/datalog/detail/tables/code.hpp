// The code of a stratum, which the host writes and one kernel interprets.
//
// Relations hold *codes*, which ascend as their values do. A value's *ordinal* is its bits, with a
// number's sign flipped, or a symbol's place among the sorted texts. Its code is that, or in a
// closed domain the ordinal's place in a dictionary. A *word* is up to 32 rows that differ only in
// the low five bits of one column, as one row and a mask.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/datalog/detail/tables/arithmetic.hpp>
#include <vyre/datalog/program.hpp>
#include <vyre/parallel/join.hpp>

namespace vyre::datalog::detail {

inline constexpr std::uint32_t none = UINT32_MAX;

/// The relations that the compiler adds may be wider than a program's own.
inline constexpr std::uint32_t max_arity = 32;

enum class aggregate_kind : std::uint8_t { count, sum, min, max };

/// `a` and `b` are registers, unless said otherwise.
enum class opcode : std::uint16_t {
  constant,    ///< `a` itself.
  copy,        ///< `a`.
  flip_sign,   ///< Between a number and its ordinal.
  decode,      ///< The ordinal of the code `a` in domain number `b`.
  encode,      ///< The reverse. Drops the candidate if there is no such code.
  rank,        ///< How many ordinals of domain number `b` are below `a`.
  calculate,   ///< `variant` is twice an `operation`, plus one if it is signed.
               ///< Drops the candidate if it divides by zero.
  require,     ///< Drops the candidate unless the `comparison` in `variant` holds.
  meet,        ///< `a & b`. Drops the candidate if that is 0.
  remove,      ///< `a & ~b`, likewise.
  bit_of,      ///< The mask of the code `a` in its word.
  select_bit,  ///< The candidate's code among those of word `a` with the mask `b`.
  row,         ///< The candidate's index.
  locate,      ///< Finds the candidate's row in access number `b`, if number `a` was chosen.
  load,        ///< Column number `b` of that row, counted from the end of its key.
  probe,       ///< The mask under the key of access number `b`: all ones for a row, 0 for none.
               ///< It is skipped if access number `a` was chosen.
  open,        ///< Makes the rows under that key the next level's, unless another has fewer.
  open_bits,   ///< Makes the bits of `a` the next level's.
  chosen,      ///< The number of the access that was opened.
  chunk,       ///< The latest chunk of the bucket that was opened.
  insert,      ///< Adds the word with the key of access number `b` and the mask `a`.
  accumulate,  ///< Adds `a` to the total of access number `b`, by the `aggregate_kind` in
               ///< `variant`.
  total,       ///< That total. Drops the candidate if a least or greatest has none.
};

struct alignas(16) instruction {
  opcode code;
  std::uint16_t variant;
  std::uint32_t result;
  std::uint32_t a;
  std::uint32_t b;
};

/// Some bits of one column, as a digit of a key's unit. The least significant comes first.
struct alignas(16) key_field {
  enum : std::uint8_t { ends_column = 1, ends_unit = 2, ends_key = 4 };

  std::uint32_t source;  ///< A register or a column.
  std::uint32_t radix;
  std::uint32_t mask;
  std::uint8_t shift;
  std::uint8_t ends;
};

enum class storage : std::uint32_t {
  sorted,   ///< A finished relation, in some order of its columns.
  delta,    ///< The words that a growing one gained last.
  words,    ///< All its words, by all columns.
  buckets,  ///< All its rows or words, by some columns.
};

/// One use of a table in a join.
struct access {
  storage kind = storage::sorted;
  std::uint32_t table = 0;
  std::uint32_t first_field = 0;  ///< A sorted table has one for each column of the key.
  std::uint32_t key_columns = 0;  ///< Of a sorted table.
  std::uint32_t has_mask = 0;     ///< Likewise: whether a probe finds one behind the key.
  // Registers, or `none`.
  std::uint32_t low = none;  ///< Bounds on the column behind a sorted table's key.
  std::uint32_t high = none;
  std::uint32_t chosen = none;  ///< Where several were opened: the result of `opcode::chosen`.
  std::uint32_t place = none;   ///< A bucket's chunk, or the row of a total.
};

/// One level of a rule's nested loops.
struct alignas(16) step {
  join_level level;
  std::uint32_t first_instruction;
  std::uint32_t end_instruction;
};

/// Where a version of a rule starts: at each new word of a relation, or else once.
struct seed {
  std::uint32_t step;
  std::uint32_t relation;  ///< Or `none`.
  std::uint32_t lag;       ///< 1 if those words are of the round before.
};

/// Rules that run together, and then what they derive. A round has more than one stage only for
/// aggregates, whose totals must be whole before they are read.
struct stage {
  index_range seeds;
  index_range relations;
  index_range bucket_indexes;
};

/// What a bucket index makes of its relation's words.
enum class bit_use : std::uint32_t {
  ignored,   ///< An entry for each word.
  mask,      ///< The same, with the mask as its last cell.
  in_entry,  ///< An entry for each bit.
  in_key,    ///< The same, each under its own key.
};

}  // namespace vyre::datalog::detail
