// What the sweeps read. A *sweep* runs one automaton over a stretch of text, as a DFA whose states
// are built when the text first needs them.
#pragma once

#include <cstdint>

#include <vyre/scan/detail/tables/report.hpp>
#include <vyre/scan/detail/tables/sparse_tables.hpp>

namespace vyre::scan::detail {

inline constexpr std::uint32_t absent = ~std::uint32_t{0};

/// A *gap* is a loop on one position that refuses no more than this many bytes, as `.*` does.
inline constexpr unsigned max_refused_bytes = 4;
inline constexpr unsigned max_wake_sources = 31;
/// The start's bit in a set of them.
inline constexpr std::uint32_t start_source = 1;
/// The positions that outlive chunks are spread over them so many at a time.
inline constexpr unsigned max_tracked_positions = 7;

/// A thread steps an automaton of up to this many words in memory of its own.
inline constexpr std::uint32_t most_own_words = 256;
/// Up to here, a warm-up for each chunk costs less than handing states over.
inline constexpr std::uint32_t longest_sure_warm_up = 2048;

/// A filtered rule *cuts early* if no more symbols than this lead to its cut.
inline constexpr std::uint32_t max_early_lead = history_bytes / 2;

/// The start of a rule, or a gap in it. Whatever leaves it for an end or another gap must read one
/// of some literals soon, so a sweep may *sleep* until the filter has seen one.
struct wake_source {
  std::uint32_t position;       ///< `absent` for the start, which comes first.
  std::uint32_t literal_row;    ///< In the wake map; `absent` for a start that cannot sleep.
  std::uint32_t refusal_row;    ///< `absent` if it refuses no byte.
  std::uint32_t refused_bytes;  ///< Four, with repeats.
  /// A bit for each source that adds nothing once this one is open, since this one never closes and
  /// leads into all their matches.
  std::uint32_t moot_sources = 0;
};

struct alignas(16) sweep_automaton {
  std::uint32_t first_word;
  std::uint32_t words;
  std::uint32_t columns;       ///< Its classes of bytes, and then the marks.
  std::uint32_t first_column;  ///< In `start_offsets`.
  report found;                ///< If it has one rule.
  std::uint32_t first_report;  ///< Otherwise in `reports`, by position; or else `absent`.
  std::uint32_t first_source;
  std::uint32_t sources;
  std::uint32_t needed_sources;  ///< A bit for each one whose literals every match has one of.
  std::uint32_t lead;            ///< The most symbols from a source to one of its literals.
  std::uint32_t state_word;      ///< In a stream's state; `absent` if the history gives the state.
  std::uint32_t head_length;     ///< As in `lookback`.
  std::uint32_t tail_length;
  std::uint32_t carrier_words;  ///< 0 without loops.
  std::uint16_t patience;  ///< The rounds after which a state goes from chunk to chunk in turn.
  bool has_overtaken;
  bool steps_strips;
  bool never_settles;  ///< Whether some gap takes every byte.
  bool is_anchored;    ///< Whether it has no sources, and starts only at a begin mark.
  bool start_sleeps;
  bool mostly_sleeps;  ///< So do all its wide loops.
  /// Whether a path that is longer than a stream's history has passed a whole literal of the
  /// filter.
  bool cuts_early;

  [[nodiscard]] VYRE_HOST_DEVICE bool has_one_rule() const { return first_report == absent; }

  /// Whether a chunk may need the state of the one before. Otherwise a warm-up always gives it.
  [[nodiscard]] VYRE_HOST_DEVICE bool hands_states_over() const {
    return carrier_words != 0 || head_length > longest_sure_warm_up;
  }

  /// For each chunk, in each of two arrays: its state and two words more, or only its flags.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t stored_words() const {
    return hands_states_over() ? words + 2 : 1;
  }
};

struct sweep_data {
  std::uint32_t automaton_count;
  /// The first ones are the filter's rules, which are swept only where they are hard to verify.
  std::uint32_t filtered_count;
  const sweep_automaton* automata;
  const std::uint8_t* byte_columns;    ///< 256 for each automaton.
  const std::uint32_t* start_offsets;  ///< By column, into `starts`.
  const word_bits* starts;
  const report* reports;
  const wake_source* sources;
  const std::uint32_t* filtered_by_rank;  ///< The rule's automaton, or `absent`.
  sparse_tables nfas;
};

}  // namespace vyre::scan::detail
