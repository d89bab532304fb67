// Lowers each rule with an encoding that only takes notes, to learn what it asks of an
// alphabet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "scan/rules/parsed_rules.hpp"

namespace vyre::scan::detail {

/// Of all the rules with one id.
struct alphabet_needs {
  /// What one class weighs. A letter in either case weighs 1, and one character nothing.
  static constexpr std::uint64_t class_weight = 64;

  std::vector<std::size_t> rules{};
  std::vector<std::uint32_t> sets{};  ///< Among the survey's.
  std::uint64_t weight = 0;
  bool has_word_edges = false;  ///< Unicode ones, which only codes can tell.
  bool is_caseless = true;      ///< In every set, as only ripgrep's can be.
  bool reads_bytes = false;     ///< Beyond ASCII, which rules out codes.
};

struct rule_survey {
  /// A rule that cannot be parsed is left for the compiler to report.
  rule_survey(parsed_rules& list, const index_list& indices);

  /// The distinct sets that have members beyond ASCII.
  regex::set_pool sets;
  std::vector<alphabet_needs> ids;
};

}  // namespace vyre::scan::detail
