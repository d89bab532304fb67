// The sizes past which the regex compiler refuses its input. They are checked on syntax trees,
// before any automaton is built. The manual says how positions and ranges are counted.
#pragma once

#include <cstddef>
#include <cstdint>

namespace vyre::regex::limits {

inline constexpr std::size_t rules = (std::size_t{1} << 20) - 1;
inline constexpr std::size_t pattern_bytes = std::size_t{1} << 20;
/// Groups within groups. It also bounds the depth of the compiler's recursion.
inline constexpr std::size_t nesting = 250;
/// Either number in `{m,n}`.
inline constexpr std::uint32_t repeat_count = 32767;

inline constexpr std::size_t rule_positions = std::size_t{1} << 20;
inline constexpr std::size_t rule_follow_ranges = std::size_t{1} << 22;

// A lexer's, for the DFA of one rule with a lazy repeat.
inline constexpr std::size_t lazy_token_states = std::size_t{1} << 15;
inline constexpr std::size_t lazy_token_steps = std::size_t{1} << 27;

// A matcher's.
/// With each repeated group written out.
inline constexpr std::size_t rule_nodes = std::size_t{1} << 21;
inline constexpr std::uint32_t lookbehind = 65535;
/// For one attempt at a match, from one start.
inline constexpr std::uint32_t backtracking_steps = 10'000'000;

/// For all rules together. A single id may take all of it.
inline constexpr std::size_t program_positions = std::size_t{1} << 23;
inline constexpr std::size_t program_follow_ranges = std::size_t{1} << 24;

}  // namespace vyre::regex::limits
