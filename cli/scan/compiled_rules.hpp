// The rules of one `vyre scan`, compiled for what it prints.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/scan/detail/tables/alphabet.hpp>
#include <vyre/scan/detail/tables/rule_properties.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::cli {

struct compiled_group : scan::detail::rule_group {
  scan::program rules;
  /// Whether every rule takes each line for a subject, so that an input may be cut at any newline.
  bool by_line;
  /// For rules with Perl's syntax, which get their inputs in blocks and not as streams.
  std::optional<scan::detail::line_cuts> cuts{};
};

struct compiled_rules {
  std::vector<compiled_group> groups;  ///< Nearly always one. Each is a pass over the text.
  std::vector<std::uint32_t> ids;      ///< Of them all, ascending.
  /// The ids, ascending, that have flag `H` and take lines for subjects. Their programs lack the
  /// flag.
  std::vector<std::uint32_t> first_in_line;
  /// In a count, by id: the plain patterns whose ends may be those of overlapping matches. It is
  /// empty if there are none.
  std::vector<scan::detail::match_length> overlapping{};

  /// The group with Perl's syntax is the last.
  [[nodiscard]] bool has_perl_syntax() const { return !groups.empty() && groups.back().cuts; }
  [[nodiscard]] bool takes_inputs_whole() const {
    return !groups.empty() && groups.back().cuts == scan::detail::line_cuts::none;
  }

  [[nodiscard]] bool by_line() const {
    return std::ranges::all_of(groups, &compiled_group::by_line);
  }
};

/// Calls `step(group)` for each. The rules that any step refuses make one error.
template <class Groups, class Step>
void for_each_group(Groups& groups, const Step& step) {
  std::vector<error> refusals;
  for (auto& group : groups) {
    try {
      step(group);
    } catch (const error& failure) {
      if (failure.refusals().empty()) throw;
      refusals.insert(refusals.end(), failure.refusals().begin(), failure.refusals().end());
    }
  }
  std::ranges::sort(refusals, {}, &error::item);
  if (!refusals.empty()) throw error{std::move(refusals)};
}

}  // namespace vyre::cli
