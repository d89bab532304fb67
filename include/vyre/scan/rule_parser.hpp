// From a rule to its syntax tree, and from a fault in it to an error that names the rule.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include <vyre/core/error.hpp>
#include <vyre/regex/character_encoding.hpp>
#include <vyre/regex/compile.hpp>
#include <vyre/regex/pattern_error.hpp>
#include <vyre/regex/syntax_modes.hpp>
#include <vyre/scan/rule.hpp>

namespace vyre::scan::detail {

/// One that several threads may share, or null for UTF-8.
using shared_encoding = std::shared_ptr<regex::detail::character_encoding>;

inline shared_encoding or_utf8(const shared_encoding& encoding) {
  return encoding != nullptr ? encoding : std::make_shared<regex::detail::utf8_encoding>();
}

/// Throws `pattern_error`, as does `parse_rule`.
inline regex::detail::rule_flags flags_of(const rule& source) {
  regex::detail::rule_flags flags = regex::detail::parse_flags(source.flags);
  regex::detail::syntax_modes& modes = flags.modes;
  modes.ripgrep = modes.class_operators = modes.crlf = source.dialect == dialect::ripgrep;
  modes.whole_characters = source.dialect != dialect::hyperscan;
  modes.by_line = source.by_line;
  modes.whole_word = source.extent == extent::word;
  modes.whole_line = source.extent == extent::line;
  return flags;
}

inline regex::detail::expression parse_rule(const rule& source,
                                            regex::detail::character_encoding& encoding) {
  return regex::detail::parse(source.pattern, flags_of(source), encoding);
}

/// `fault`, laid at one of `rules`.
inline error at_rule(const regex::detail::pattern_error& fault, std::span<const rule> rules,
                     std::size_t index) {
  const rule& culprit = rules[index];
  return fault.within("rule " + (culprit.name.empty() ? std::to_string(culprit.id) : culprit.name))
      .at_item(index);
}

}  // namespace vyre::scan::detail
