// A position automaton over bytes and three marks. Anchors and word boundaries are compiled into
// ordinary positions, so whoever runs it needs no notion of context.
#pragma once

#include <bitset>
#include <cstdint>
#include <span>

#include <vyre/core/lean_vector.hpp>

namespace vyre::regex::detail {

using vyre::detail::lean_vector;

// A text of n bytes is read as n + 2 symbols: `text_begin`, its bytes, then `text_end`. If the last
// byte is a newline it is read as `final_newline`, which is how `$` and `\Z` see two symbols ahead.
inline constexpr unsigned text_begin = 256;
inline constexpr unsigned final_newline = 257;
inline constexpr unsigned text_end = 258;
inline constexpr unsigned symbol_count = 259;

using symbol_set = std::bitset<symbol_count>;

/// The positions `first` to `last`, both included.
struct position_range {
  std::uint32_t first;
  std::uint32_t last;
  friend bool operator==(const position_range&, const position_range&) = default;
};

struct position {
  symbol_set symbols;
  bool starts = false;        ///< May be entered on any symbol of the text, with no predecessor.
  bool accepts = false;       ///< A match is reported whenever it is active.
  bool looks_behind = false;  ///< Its symbol is the one before the match. Such a position starts.
};

/// No position is active at first. Reading a symbol activates each position that has the symbol and
/// either starts or follows an active one.
///
/// Positions stand in pattern order: an edge leads to a higher position unless it closes a loop.
struct automaton {
  lean_vector<position> positions;
  /// Row offsets into `follow_ranges`, one more than there are positions.
  lean_vector<std::uint32_t> follow_offsets{0};
  /// Ranges keep a run of n optional positions at n entries, though it has n * n / 2 edges.
  lean_vector<position_range> follow_ranges;
  /// Whether every match ends before the symbol that activates its accepting position, not after.
  /// It is one flag for all positions, so that each end is found on exactly one symbol.
  bool looks_ahead = false;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(positions.size()); }

  /// The successors of `from`: ascending ranges that neither overlap nor touch.
  [[nodiscard]] std::span<const position_range> follow(std::uint32_t from) const {
    return {follow_ranges.data() + follow_offsets[from],
            follow_offsets[from + 1] - follow_offsets[from]};
  }
};

}  // namespace vyre::regex::detail
