// Finds the matches that Perl, Python and PCRE2 give, with their groups.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <vyre/scan/column.hpp>
#include <vyre/scan/detail/perl/match_executor.hpp>
#include <vyre/scan/match_table.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/rule.hpp>
#include <vyre/scan/string_column.hpp>
#include <vyre/scan/text_span.hpp>

namespace vyre::scan {

/// Each rule is searched on its own, as by PCRE2's global search: leftmost-first and without
/// overlap. Rules may have lookaround, atomic groups and backreferences, and may match the empty
/// string. Flags `H` and `V` have no effect.
///
/// A matcher keeps its tables and scratch memory on one backend, and serves one thread at a time.
/// Inputs are in device memory. Each call synchronises a few times. Time is linear in the text,
/// except for a rule with a backreference, or with a lookbehind that holds an endless lookahead.
/// There an attempt that passes `regex::limits::backtracking_steps` is errc::limit_exceeded, and
/// names the rule and the offset.
template <backend_handle Backend>
class matcher {
 public:
  /// It refuses rules as `compile` does. Two engines have an effect: `lazy_dfa` spares the rules
  /// that have a linear search any backtracking, and `table` learns DFAs from even a short text.
  matcher(const Backend& backend, std::span<const rule> rules, const options& choices = {})
      : rules_{detail::perl::parse_rules(rules)},
        executor_{detail::make_executor<detail::perl::match_executor>(backend, rules_, choices)} {}

  matcher(const Backend& backend, std::initializer_list<rule> rules, const options& choices = {})
      : matcher{backend, std::span{rules.begin(), rules.size()}, choices} {}

  /// For the rules that `rules` was compiled from.
  matcher(const Backend& backend, const program& rules, const options& choices = {})
      : matcher{backend, rules.source(), choices} {}

  [[nodiscard]] match_table matches(text_span text) { return executor_->find(text, false); }
  [[nodiscard]] match_table matches(const column& records) {
    return executor_->find(records, false);
  }

  /// The same matches, with their groups.
  [[nodiscard]] match_table groups(text_span text) { return executor_->find(text, true); }
  [[nodiscard]] match_table groups(const column& records) { return executor_->find(records, true); }

  [[nodiscard]] std::uint64_t count(text_span text) { return executor_->count(text); }
  [[nodiscard]] std::uint64_t count(const column& records) { return executor_->count(records); }

  /// The same for each distinct id, ascending.
  [[nodiscard]] buffer<std::uint64_t> count_by_id(text_span text) {
    return executor_->count_by_id(text);
  }
  [[nodiscard]] buffer<std::uint64_t> count_by_id(const column& records) {
    return executor_->count_by_id(records);
  }

  /// A column for each group, by id and then number. Each record has the group's text in its rule's
  /// first match there, or null.
  [[nodiscard]] std::vector<group_column> extract(const column& records) {
    return executor_->extract(records);
  }

  /// Puts its rule's template in the place of each match. There is one for each rule in the list,
  /// or one for all, in which `$1` or `${name}` is a group, `$0` the match and `$$` a dollar sign.
  /// Of matches that overlap, the one that starts first wins, and then the lowest id.
  [[nodiscard]] buffer<char> replace(text_span text, const std::vector<std::string>& templates) {
    return executor_->replace(text, templates).bytes;
  }
  [[nodiscard]] string_column replace(const column& records,
                                      const std::vector<std::string>& templates) {
    return executor_->replace(records, templates);
  }

  /// What `replace` would put where.
  [[nodiscard]] replacement_table replacements(text_span text,
                                               const std::vector<std::string>& templates) {
    return executor_->replacements(text, templates);
  }
  [[nodiscard]] replacement_table replacements(const column& records,
                                               const std::vector<std::string>& templates) {
    return executor_->replacements(records, templates);
  }

  /// For each group of the rule at `index` in the list, from group 1 on: its name, or an empty one.
  [[nodiscard]] std::span<const std::string> group_names(std::size_t index) const {
    return detail::perl::group_names(rules_, index);
  }

  /// For the library, not for users: an error's offset in a block then counts from `first`.
  void count_offsets_from(std::uint64_t first) { executor_->count_offsets_from(first); }

 private:
  program rules_;
  std::unique_ptr<detail::perl::match_executor> executor_;
};

}  // namespace vyre::scan
