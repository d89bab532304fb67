// Runs position automata in the plainest way, with a set of active positions, so that the compiler
// can be tested apart from the scan engines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <vyre/scan/program.hpp>

#include "automata/build.hpp"
#include "match_list.hpp"
#include "scan/rules/compiled_rules.hpp"

namespace vyre::test {

using end_list = std::vector<std::uint64_t>;

/// The symbol of `text` that ends at `offset`, which may be one past the text.
inline unsigned symbol_ending_at(std::string_view text, std::size_t offset) {
  if (offset == 0) return automata::text_begin;
  if (offset > text.size()) return automata::text_end;
  if (offset == text.size() && text.back() == '\n') return automata::final_newline;
  return static_cast<unsigned char>(text[offset - 1]);
}

end_list simulate(const automata::nfa& rule, std::string_view text);
match_list simulate(const scan::program& program, std::string_view text);

/// Before any reduction for ends.
inline automata::expression lowered(const scan::rule& rule,
                                    automata::priorities order = automata::priorities::drop) {
  regex::utf8_encoding utf8;
  return scan::detail::parsed_rules{{&rule, 1}}.lower(0, utf8, order);
}

}  // namespace vyre::test
