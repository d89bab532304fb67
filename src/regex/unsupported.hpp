// Recognises the syntax that no engine here has, so that each construct is refused by its name and
// with a remedy.
#pragma once

#include <string_view>

#include "regex/pattern_reader.hpp"

namespace vyre::regex {

[[noreturn]] inline void refuse_recursion(const pattern_reader& in) {
  in.unsupported("recursion and subroutine calls are not supported",
                 "write the group out to the depth you need");
}

/// After a backslash.
inline void refuse_unsupported_escape(pattern_reader& in) {
  if (in.take("g<") || in.take("g'")) refuse_recursion(in);
  if (in.take('G')) in.unsupported(R"(\G is not supported)", R"(use \A)");
  if (in.take('K'))
    in.unsupported(R"(\K is not supported)", "use a lookbehind, or a group for what follows");
  if (in.take('R')) in.unsupported(R"(\R is not supported)", R"(use (?:\r\n|[\n-\r]))");
  if (in.take('X')) in.unsupported(R"(\X is not supported)", R"(use \P{M}\p{M}*)");
}

/// After a parenthesis, before a star.
[[noreturn]] inline void refuse_verb(pattern_reader& in) {
  if (in.take("*UTF8)") || in.take("*UTF)")) {
    in.malformed("(*UTF8) does not come first", "move it to the start of the pattern");
  }
  if (in.take("*UCP)")) in.unsupported("(*UCP) is not supported", "use flag W");
  in.unsupported("control verbs are not supported", R"(remove it, or write \* to match a star)");
}

/// After `(?`.
inline void refuse_unsupported_group(pattern_reader& in) {
  if (in.take('*') || in.take("<*")) {
    in.unsupported("non-atomic lookaround is not supported", "use (?=...) or (?<=...)");
  }
  const std::string_view rest = in.rest();
  const bool is_relative = rest.size() > 1 && rest[0] == '-' && rest[1] >= '0' && rest[1] <= '9';
  // ripgrep has a flag R, but in `(?R)` it would change nothing, so recursion is what was meant.
  const bool is_whole = in.modes().ripgrep ? rest.starts_with("R)") : in.peek() == 'R';
  if (is_relative || is_whole || in.at_any_of("&+0123456789") || in.take("P>"))
    refuse_recursion(in);
  if (in.take('|')) in.unsupported("branch reset groups are not supported", "use (?:...)");
  if (in.take('(')) in.unsupported("conditionals are not supported", "write a rule for each case");
  if (in.at_any_of("C{")) in.unsupported("callouts are not supported", "remove the group");
}

}  // namespace vyre::regex
