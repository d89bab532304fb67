// What the filter's kernels read: the keys that stand for literals, and the automata that confirm.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/context.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/scan/report.hpp>

namespace vyre::scan::detail {

/// The filter sets this bit in every byte, so one key serves both cases, and 0 can mean any byte.
inline constexpr std::uint32_t case_bit = 0x20;
inline constexpr std::uint32_t case_bits = 0x20202020;

inline constexpr unsigned max_window_bytes = 8;
inline constexpr unsigned max_stride = 8;
inline constexpr unsigned max_probes = 3;
/// A key's context is 16 bytes, and begins this far before its window.
inline constexpr unsigned context_lead = 4;
/// Half of a stream's history.
inline constexpr unsigned max_phrase_bytes = 128;

/// Hashes a window of the text at every `stride`-th place. A literal has a key for each of `stride`
/// neighbouring windows, so each of its occurrences is met exactly once.
struct probe {
  std::uint32_t low_factor;  ///< The factors shift out the bytes past the window.
  std::uint32_t high_factor;
  std::uint32_t stride;
  std::uint32_t stride_factor;  ///< 2 to the power of `stride`.
  std::uint32_t first_bucket;
  std::uint32_t bucket_shift;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t hash(std::uint32_t low, std::uint32_t high) const {
    return low * low_factor + high * high_factor;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t bucket(std::uint32_t hashed) const {
    return first_bucket + (hashed >> bucket_shift);
  }
};

inline constexpr std::size_t max_bitmap_bytes = 128U << 10U;
/// A block's image opens with the tables' column for each symbol, and the bitmap follows.
inline constexpr std::uint32_t bitmap_at = round_up(regex::detail::symbol_count * 2U, 16U);

/// A Bloom filter in which both bits of a key lie in one word.
struct key_bitmap {
  std::uint32_t words;

  /// A multiplication, since a GPU's shifts all queue for one pipe.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t word_of(std::uint32_t hashed) const {
    return static_cast<std::uint32_t>(std::uint64_t{hashed} * words >> 32U);
  }
  VYRE_HOST_DEVICE static std::uint32_t first_bit(std::uint32_t hashed) {
    return (hashed >> 12U) % 32;
  }
  VYRE_HOST_DEVICE static std::uint32_t second_bit(std::uint32_t hashed) {
    return (hashed >> 7U) % 32;
  }
};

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
  /// A word is a literal that is the whole rule, and needs no confirming.
  static constexpr std::uint32_t word = ~std::uint32_t{0};

  std::uint32_t first_block;
  std::uint16_t length;
  std::uint16_t window;  ///< Its offset in the literal.
  std::uint32_t factor;
  report found;
};

/// An entry of a confirming table is the next state above these flags: a bit for each gap that the
/// step enters, and one if it accepts.
inline constexpr std::uint32_t counted_gaps = 3;
inline constexpr std::uint32_t accept_flag = 1U << counted_gaps;
inline constexpr std::uint32_t flag_bits = counted_gaps + 1;
inline constexpr std::uint32_t max_table_states = 1U << (16 - flag_bits);
inline constexpr std::uint32_t min_gap_length = 8;
inline constexpr std::uint32_t dead_state = 0;
inline constexpr std::uint32_t unbuilt_state = 1;

struct alignas(16) table_start {
  std::uint32_t first_entry;  ///< Where state 0 would have its row.
  std::uint16_t state;
  std::uint16_t skipped;  ///< The symbols that `state` has read.
  std::uint16_t gap_lengths[counted_gaps];
  std::uint16_t batch;
};

/// Looks out, in the bytes of a run, for a mark that the factor of any later hit would bear.
struct alignas(16) rival_watch {
  std::uint32_t mark = 0;
  std::uint32_t cared_bits = 0;
  std::uint32_t recent = 0;  ///< The last 4 bytes, folded.
  std::int32_t sightings = 0;

  static rival_watch always_wary() { return {}; }
  /// No folded byte lacks the case bit.
  static rival_watch never_wary() { return {0, case_bit}; }

  [[nodiscard]] VYRE_HOST_DEVICE bool sees_mark() const {
    return ((recent ^ mark) & cared_bits) == 0;
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool may_have_rival() const { return sightings > 0; }

  VYRE_HOST_DEVICE void see(std::uint32_t byte) {
    recent = recent << 8U | byte | case_bit;
    if (sees_mark()) ++sightings;
  }
};

struct confirm_factor {
  table_start behind;  ///< Dead if a match may begin at the cut.
  table_start ahead;
  rival_watch watch;  ///< After the symbols that `ahead` skips.
  report found;
  std::uint32_t rule;
  std::uint32_t cut;  ///< The position that reads the factor's first byte.
};

/// Edges that a shift does not follow.
struct alignas(16) confirm_jump {
  std::uint32_t sources;  ///< All the positions of the word that have the same jumps.
  std::uint32_t word;
  std::uint32_t targets;
  std::uint32_t next;  ///< In `further_jumps`; 0 ends the list.
};

struct alignas(16) confirm_roles {
  std::uint32_t advances;
  std::uint32_t loops;
  std::uint32_t jumps;
  std::uint32_t accepts;
};

/// 32 positions of a rule, as read in one direction.
struct confirm_word {
  static constexpr unsigned bits = 32;
  /// A symbol that every position takes.
  static constexpr unsigned any_symbol = regex::detail::symbol_count;

  confirm_roles roles;
  std::uint32_t starts;
  std::uint32_t undominated;  ///< These go wherever any position can.
  std::uint32_t before_cut;
  std::uint32_t on_cut;
  std::uint32_t masks[any_symbol + 1];
  confirm_jump jumps[bits];
};

inline constexpr unsigned max_confirm_positions = 2048;
inline constexpr unsigned max_confirm_words = max_confirm_positions / confirm_word::bits;

/// Rules are budgeted, and fall back to their engines, in this many batches. The last has the
/// phrases: words, and other short rules made of letters, of which tables can take any number.
inline constexpr unsigned batch_count = 32;
inline constexpr unsigned phrase_batch = batch_count - 1;
inline constexpr std::uint32_t every_batch = ~std::uint32_t{0};

struct alignas(16) confirm_rule {
  std::uint32_t first_word;  ///< The reversed automaton's words follow the forward one's.
  std::uint32_t positions;
  std::uint32_t batch;
  report found;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t words() const {
    return ceil_div(positions, std::uint32_t{confirm_word::bits});
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t first_reversed_word() const {
    return first_word + words();
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t mirror(std::uint32_t position) const {
    return positions - 1U - position;
  }
};

struct filter_data {
  std::uint32_t probe_count;
  probe probes[max_probes];
  key_bitmap bitmap;
  const vector16* image;
  const key_range* buckets;
  const vector16* contexts;  ///< By key.
  const filter_key* keys;
  const letter_block* letters;

  std::uint32_t rule_count;
  const confirm_rule* rules;
  const confirm_factor* factors;
  const std::uint16_t* entries;
  std::uint32_t row_entries;  ///< The columns, and then one for each counted gap.
  const confirm_word* words;
  const confirm_jump* further_jumps;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t image_bytes() const {
    return bitmap_at + bitmap.words * 4;
  }
};

}  // namespace vyre::scan::detail
