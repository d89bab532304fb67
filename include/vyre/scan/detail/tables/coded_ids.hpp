// What the host knows of the ids that a scanner runs as a backtracker's code.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vyre/scan/detail/tables/perl_tables.hpp>
#include <vyre/scan/group_summary.hpp>
#include <vyre/scan/work.hpp>

namespace vyre::scan::detail::perl {

struct coded_ids {
  coded_ids(const program& rules, const compiled_code& code);

  std::vector<std::uint32_t> ids;               ///< Ascending.
  std::vector<std::uint32_t> single_match_ids;  ///< Those of them with flag `H`.
  std::vector<std::uint64_t> first_rules;       ///< For each id, and then the number of rules.

  // These two wait for `plan_streams`.
  std::uint32_t stream_lag = 1;
  /// For each rule where its set of nodes begins in a stream's state, and then where all end.
  std::vector<std::uint64_t> first_state_words;

  /// The error has one of its `refusals()` for each rule that no stream can take.
  void plan_streams(const compiled_code& code);

  [[nodiscard]] std::uint64_t state_words() const {
    return first_state_words.empty() ? 0 : first_state_words.back();
  }

  [[nodiscard]] group_summary summary(const compiled_code& code) const;
  /// `steps` is by rule, or empty.
  [[nodiscard]] work_report with_work(work_report others,
                                      std::span<const std::uint64_t> steps) const;
};

[[noreturn]] void refuse_async(const compiled_code& code);

}  // namespace vyre::scan::detail::perl
