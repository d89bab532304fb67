// What the filter's kernels read: the keys that stand for literals, and the automata that verify.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/context.hpp>
#include <vyre/core/detail/window_filter.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/tables/report.hpp>
#include <vyre/scan/detail/tables/sparse_tables.hpp>

namespace vyre::scan::detail {

/// The filter sets this bit in every byte, so one key serves both cases, and 0 can mean any byte.
inline constexpr std::uint32_t case_bit = 0x20;
inline constexpr std::uint32_t case_bits = 0x20202020;

inline constexpr unsigned max_window_bytes = 8;
inline constexpr unsigned max_stride = 8;
inline constexpr unsigned max_hashers = 3;
/// A key's context is 16 bytes, and begins this far before its window.
inline constexpr unsigned context_lead = 4;
/// Half of a stream's history.
inline constexpr unsigned max_string_bytes = 128;
inline constexpr unsigned max_factor_bytes = 32;

/// Hashes a window of the text at every `stride`-th place. A literal has a key for each of `stride`
/// neighbouring windows, so each of its occurrences is met exactly once.
struct hasher {
  vyre::detail::window_hash hash;
  std::uint32_t stride;
  std::uint32_t stride_multiplier;  ///< 2 to the power of `stride`.
  std::uint32_t first_bucket;
  std::uint32_t bucket_shift;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t bucket(std::uint32_t hashed) const {
    return first_bucket + (hashed >> bucket_shift);
  }
};

inline constexpr std::size_t max_bitmap_bytes = 128U << 10U;

struct alignas(8) key_range {
  std::uint32_t first;
  std::uint32_t end;
};

/// Eight letters of a literal.
struct alignas(16) letter_block {
  std::uint64_t bytes;
  std::uint64_t cared_bits;
};

struct alignas(16) filter_key {
  /// The `factor` of a fixed string, which needs no verifying.
  static constexpr std::uint32_t whole_rule = ~std::uint32_t{0};
  /// That of a literal which only wakes sweeps. Its `found` is a row of the wake map.
  static constexpr std::uint32_t wakes_sweeps = whole_rule - 1;

  std::uint32_t first_block;
  std::uint16_t length;
  std::uint16_t window;  ///< Its offset in the literal.
  std::uint32_t factor;
  report found;
};

/// An entry of a verifying table is the next state above these flags: a bit for each gap that the
/// step enters, and one if it accepts.
inline constexpr std::uint32_t counted_gaps = 3;
inline constexpr std::uint32_t accept_flag = 1U << counted_gaps;
inline constexpr std::uint32_t flag_bits = counted_gaps + 1;
inline constexpr std::uint32_t max_table_states = 1U << (16 - flag_bits);
inline constexpr std::uint32_t min_gap_length = 8;
inline constexpr std::uint32_t dead_state = 0;
inline constexpr std::uint32_t unbuilt_state = 1;
inline constexpr std::uint32_t rowless_states = 2;

struct alignas(16) table_start {
  static constexpr std::uint16_t most_row_entries = 511;
  static_assert(symbol_count + counted_gaps <= most_row_entries);

  std::uint32_t first_entry;  ///< Of its rows.
  std::uint16_t state;
  std::uint16_t skipped;  ///< The symbols that `state` has read.
  std::uint16_t gap_lengths[counted_gaps];
  std::uint16_t row_entries : 9;  ///< The columns, and then one for each counted gap.
  bool keeps_state : 1;           ///< Whether a stream stores the rule's state.

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t row_of(std::uint32_t any_state) const {
    return first_entry + (any_state - rowless_states) * row_entries;
  }
};

/// Two hits may lead to one end. This looks out, in the bytes of a run, for a mark that the factor
/// of any later hit would bear.
struct alignas(16) duplicate_watch {
  std::uint32_t mark = 0;
  std::uint32_t cared_bits = 0;
  std::uint32_t recent = 0;  ///< The last 4 bytes, folded.
  std::int32_t sightings = 0;

  static duplicate_watch always_wary() { return {}; }
  /// No folded byte lacks the case bit.
  static duplicate_watch never_wary() { return {0, case_bit}; }

  [[nodiscard]] VYRE_HOST_DEVICE bool sees_mark() const {
    return ((recent ^ mark) & cared_bits) == 0;
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool may_be_duplicate() const { return sightings > 0; }

  VYRE_HOST_DEVICE void see(std::uint32_t byte) {
    recent = recent << 8U | byte | case_bit;
    if (sees_mark()) ++sightings;
  }
};

struct verify_factor {
  table_start behind;  ///< Dead if a match may begin at the cut.
  table_start ahead;
  duplicate_watch watch;  ///< After the symbols that `ahead` skips.
  report found;
  std::uint32_t rule;
  std::uint32_t cut;  ///< The position that reads the factor's first byte.
};

inline constexpr unsigned max_verify_positions = 2048;

struct alignas(8) verify_rule {
  std::uint32_t first_word;  ///< The reversed automaton's words follow the forward one's.
  std::uint32_t positions;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t words() const {
    return ceil_div(positions, std::uint32_t{sparse_word::bits});
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t first_reversed_word() const {
    return first_word + words();
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t mirror(std::uint32_t position) const {
    return positions - 1U - position;
  }
};

/// A place at which the prefilter has found a factor, waiting in scratch memory to be verified.
struct alignas(16) candidate {
  std::uint64_t place;  ///< Of the factor's first byte.
  std::uint32_t factor;
  /// 0 for a new one. Otherwise a match does begin behind it, and the ends within one less than
  /// this many symbols of it have been dealt with.
  std::uint32_t progress;
};

/// In instructions: for one of each, not for each byte.
struct filter_costs {
  double hash;
  double least_hash;  ///< For each byte, whatever the stride: the text has to be read.
  double key_hit;
  double verify_step;
  double verify_run;
};

struct filter_data {
  std::uint32_t hasher_count;
  hasher hashers[max_hashers];
  vyre::detail::bloom_filter bitmap;
  const std::uint32_t* bitmap_words;
  const key_range* buckets;
  const vector16* contexts;  ///< By key.
  const filter_key* keys;
  const letter_block* letters;

  std::uint32_t rule_count;
  const verify_rule* rules;
  const verify_factor* factors;
  /// A 0, and the column of each symbol, unless each table has its own columns before its rows.
  const std::uint16_t* entries;
  bool shares_columns;
  sparse_tables nfas;

  [[nodiscard]] VYRE_HOST_DEVICE const std::uint16_t* columns_of(const table_start& table) const {
    return entries + (shares_columns ? 1 : table.first_entry - symbol_count);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t bitmap_bytes() const { return bitmap.words * 4; }
};

}  // namespace vyre::scan::detail
