// Parts: a pattern, its flags, and a text. Among the flags, `R`, `F` and `P` stand for the
// dialects, `L` for lines as subjects, and `w` and `l` for the extents. The automaton must be
// well-formed, and find the same ends with and without the reductions and the look ahead.
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <vyre/scan/detail/tables/alphabet.hpp>
#include <vyre/scan/program.hpp>

#include "harness.hpp"
#include "regex/simulate.hpp"

namespace vyre::fuzz {
namespace {

using automata::expression;
using automata::nfa;

/// Larger patterns are only parsed and sized, which is all that comes before a refusal.
constexpr std::size_t most_built = 1500;
constexpr std::size_t longest_text = 48;

void check_shape(const nfa& rule) {
  require(rule.follow_offsets.size() == rule.size() + std::size_t{1});
  require(rule.follow_offsets.back() == rule.follow_ranges.size());
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    const automata::position& position = rule.positions[index];
    require(position.symbols.any() && (position.starts || !position.looks_behind));
    require(position.accepts || !rule.follow(index).empty());
    std::uint32_t least = 0;
    for (const automata::interval range : rule.follow(index)) {
      require(least <= range.first && range.first <= range.last && range.last < rule.size());
      least = range.last + 2;
    }
  }
}

void check_ends(const expression& pattern, const nfa& reduced, std::string_view text) {
  const nfa plain = resolve_assertions(build_nfa(pattern));
  const nfa delayed = resolve_assertions(build_nfa(pattern), true);
  for (const nfa* each : {&reduced, &plain, &delayed}) check_shape(*each);
  const test::end_list ends = test::simulate(plain, text);
  require(ends.empty() || ends.back() <= text.size());
  require(test::simulate(reduced, text) == ends);
  require(test::simulate(delayed, text) == ends);
}

scan::rule take_rule(std::string_view& input) {
  scan::rule rule{7, std::string{take_part(input)}, std::string{take_part(input)}};
  if (std::erase(rule.flags, 'F') != 0) rule.dialect = scan::dialect::rules_file;
  if (std::erase(rule.flags, 'P') != 0) rule.dialect = scan::dialect::python;
  if (std::erase(rule.flags, 'R') != 0) rule.dialect = scan::dialect::ripgrep;
  if (std::erase(rule.flags, 'w') != 0) rule.extent = scan::extent::word;
  if (std::erase(rule.flags, 'l') != 0) rule.extent = scan::extent::line;
  rule.by_line = std::erase(rule.flags, 'L') != 0;
  return rule;
}

}  // namespace

bool test_input(std::string_view input) {
  const scan::rule rule = take_rule(input);
  std::optional<expression> pattern;
  try {
    pattern = test::lowered(rule);
    if (automata::count_follow_ranges(*pattern) > 4 * most_built) return false;
    if (pattern->top().positions > most_built) return false;
  } catch (const automata::pattern_error& refusal) {
    check_message_in_column(refusal.within("rule 7").what(), "rule 7", rule.pattern);
    return !pattern;
  }
  const scan::program program = scan::compile({rule});
  const std::string_view text = input.empty() ? rule.pattern : input;
  check_ends(*pattern, program.contents().by_rank[0].ends, text.substr(0, longest_text));
  const auto groups = scan::detail::group_by_alphabet({&rule, 1}, 2);
  require(groups.size() == 1);
  static_cast<void>(scan::detail::compile_group(groups[0], true));
  return true;
}

}  // namespace vyre::fuzz
