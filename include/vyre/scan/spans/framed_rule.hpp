// Rules as automata for a *walk*: a run from one given offset, forwards or backwards, that looks
// for the farthest offset at which a match is complete.
//
// A framed automaton reads one symbol on either side of every match. A position that `starts` is a
// *context* and reads the symbol behind the walk's origin. One that `accepts` is a *final* and
// reads the symbol beyond the match. Assertions thereby look the same from both directions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/compile.hpp>
#include <vyre/regex/condition.hpp>
#include <vyre/regex/intervals.hpp>
#include <vyre/regex/mirror.hpp>
#include <vyre/regex/pattern_error.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::scan::detail::spans {

using regex::detail::automaton;
using regex::detail::interval;
using regex::detail::interval_list;

inline constexpr std::size_t max_walk_positions = std::size_t{1} << 24;
inline constexpr std::size_t max_walk_ranges = std::size_t{1} << 26;

inline void check_walk_size(std::size_t size, std::size_t limit, const char* units) {
  if (size <= limit) return;
  regex::detail::refuse_size("starts and tokens for the rules up to this one need", limit, units,
                             "lower their repeat counts, or compile them as several programs");
}

/// Gives `successors` to the first position that has no row yet, and empties the list for reuse.
inline void add_row(automaton& rule, interval_list& successors) {
  regex::detail::coalesce(successors);
  rule.follow_ranges.append(successors);
  successors.clear();
  check_walk_size(rule.follow_ranges.size(), max_walk_ranges, "follow ranges");
  rule.follow_offsets.push_back(static_cast<std::uint32_t>(rule.follow_ranges.size()));
}

enum class empty_matches : std::uint8_t { keep, drop };

/// Adds a first context and a last final that take any symbol, for the matches that have none.
inline automaton frame(const automaton& rule, empty_matches empties) {
  using regex::detail::kinds::all;
  automaton framed;
  interval_list successors;
  framed.positions.reserve(rule.size() + 2);
  framed.positions.push_back({.symbols = regex::detail::symbols_behind(all), .starts = true});
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    const regex::detail::position& own = rule.positions[index];
    framed.positions.push_back({.symbols = own.symbols,
                                .starts = own.looks_behind,
                                .accepts = own.accepts && rule.looks_ahead});
    if (own.starts && !own.looks_behind) successors.push_back({index + 1, index + 1});
  }
  framed.positions.push_back({.symbols = regex::detail::symbols_ahead(all), .accepts = true});
  add_row(framed, successors);

  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    const regex::detail::position& own = rule.positions[index];
    for (const interval to : rule.follow(index)) successors.push_back({to.first + 1, to.last + 1});
    if (own.accepts && !rule.looks_ahead) successors.push_back({rule.size() + 1, rule.size() + 1});
    // The context of an empty match leads to finals only, and any other context to none.
    const bool is_empty_match =
        own.looks_behind && !successors.empty() && framed.positions[successors[0].first].accepts;
    if (is_empty_match && empties == empty_matches::drop) successors.clear();
    add_row(framed, successors);
  }
  add_row(framed, successors);
  return framed;
}

inline automaton mirror(const automaton& rule) {
  return regex::detail::mirror(rule, add_row);
}

inline constexpr std::uint32_t no_fixed_length = ~std::uint32_t{0};

/// The length in bytes that all the matches of a framed rule have, if there is one.
inline std::uint32_t fixed_length(const automaton& rule) {
  lean_vector<std::uint32_t> bytes_before(rule.size(), no_fixed_length);
  std::uint32_t length = no_fixed_length;
  const auto agree = [](std::uint32_t& known, std::uint32_t found) {
    if (known == no_fixed_length) known = found;
    return known == found;
  };
  for (std::uint32_t from = 0; from < rule.size(); ++from) {
    const regex::detail::position& own = rule.positions[from];
    if (!own.starts && bytes_before[from] == no_fixed_length) continue;
    if (own.accepts && !agree(length, bytes_before[from])) return no_fixed_length;
    for (const interval range : rule.follow(from)) {
      for (std::uint32_t to = range.first; to <= range.last; ++to) {
        if (to <= from || !agree(bytes_before[to], own.starts ? 0 : bytes_before[from] + 1)) {
          return no_fixed_length;
        }
      }
    }
  }
  return length;
}

/// Frames a program's rules, which it must parse again: its own automata keep only the ends.
class rule_framer {
 public:
  rule_framer(const program& compiled, empty_matches empties)
      : rules_{rules_of(compiled)}, empties_{empties}, encoding_{or_utf8(encoding_of(compiled))} {}

  /// Calls `visit(framed rules)` for each id, ascending. It may throw `pattern_error`.
  template <class Visit>
  void for_each_id(Visit visit) {
    const lean_vector<std::uint64_t> keys = keys_by_id(rules_);
    try {
      for (std::span<const std::uint64_t> left = keys; !left.empty();) {
        visit(frame_all(take_first_id(left)));
      }
    } catch (const regex::detail::pattern_error& fault) {
      throw at_rule(fault, rules_, current_);
    }
  }

 private:
  lean_vector<automaton> frame_all(std::span<const std::uint64_t> keys) {
    lean_vector<automaton> framed;
    std::size_t positions = 0;
    for (const std::uint64_t key : keys) {
      current_ = static_cast<std::uint32_t>(key);
      const regex::detail::expression parsed = parse_rule(rules_[current_], *encoding_);
      framed.push_back(frame(regex::detail::build_automaton(parsed), empties_));
      check_walk_size(positions += framed.back().size(), max_walk_positions, "positions");
    }
    return framed;
  }

  std::span<const rule> rules_;
  empty_matches empties_;
  std::size_t current_ = 0;  // The rule at which an error is laid.
  shared_encoding encoding_;
};

}  // namespace vyre::scan::detail::spans
