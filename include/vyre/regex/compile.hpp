// The regex compiler's stages, put together: flags and text to a syntax tree, a tree to a position
// automaton, and several automata to their alternation. All of them throw `pattern_error`.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/character_encoding.hpp>
#include <vyre/regex/condition.hpp>
#include <vyre/regex/glushkov.hpp>
#include <vyre/regex/parser.hpp>
#include <vyre/regex/pattern_error.hpp>
#include <vyre/regex/reduce.hpp>
#include <vyre/regex/resolve.hpp>
#include <vyre/regex/syntax_modes.hpp>
#include <vyre/regex/syntax_tree.hpp>
#include <vyre/regex/trim.hpp>

namespace vyre::regex::detail {

inline expression parse(std::string_view text, rule_flags flags, character_encoding& encoding) {
  if (flags.modes.class_operators) {
    // As with `rg --engine auto`: what is not ripgrep's syntax, such as `[[]`, may be PCRE's.
    try {
      return parser{text, flags, encoding}.parse();
    } catch (const pattern_error& fault) {
      if (fault.code() != errc::syntax) throw;
      flags.modes.class_operators = false;
    }
  }
  return parser{text, flags, encoding}.parse();
}

/// Whether some accept of an automaton that looks ahead depends on what it sees.
inline bool uses_look_ahead(const automaton& rule) {
  bool used = false;
  for (const position& each : rule.positions) {
    used = used || (each.accepts && each.symbols != symbols_ahead(kinds::all));
  }
  return used;
}

/// An automaton with a path for every match of `pattern`. With `look_ahead` it looks ahead even
/// if it has no need to, so that it can be united with one that has.
inline automaton build_automaton(const expression& pattern, bool look_ahead = false) {
  const guarded_automaton source = build_glushkov(pattern);
  if (look_ahead || source.has_guarded_exit()) {
    // Only trimming shows whether the exits that need it can be reached.
    automaton delayed = trim(assertion_resolver{source, true}.resolve());
    if (look_ahead || uses_look_ahead(delayed)) return delayed;
  }
  return trim(assertion_resolver{source, false}.resolve());
}

/// As `build_automaton`, for a search that reports only where matches end.
inline automaton build_for_ends(const expression& pattern, bool look_ahead = false) {
  return without_edges_into_starts(build_automaton(pattern, look_ahead));
}

/// Adds `branch` to `whole` as an alternative. If both have positions they must agree on
/// `looks_ahead`.
inline void add_alternative(automaton& whole, automaton branch) {
  if (whole.size() == 0) {
    whole = std::move(branch);
    return;
  }
  const std::uint32_t base = whole.size();
  for (std::uint32_t index = 0; index < branch.size(); ++index) {
    whole.positions.push_back(branch.positions[index]);
    for (const position_range range : branch.follow(index)) {
      whole.follow_ranges.push_back({base + range.first, base + range.last});
    }
    whole.follow_offsets.push_back(static_cast<std::uint32_t>(whole.follow_ranges.size()));
  }
}

}  // namespace vyre::regex::detail
