// The steps of a call that owns its result: wait for the total, make a list of that size, fill it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/run/pipeline.hpp>

namespace vyre::scan::detail {

/// Synchronises once, and once more if the filter gives up on some rules.
template <class Backend, class Policy>
scan_totals count_now(pipeline<Backend, Policy>& stages, scan_run& run) {
  const auto count = [&] {
    stages.count(run, nullptr);
    scan_totals totals{};
    stages.backend().copy_to_host(stages.totals(), {&totals, 1});
    return totals;
  };
  const scan_totals totals = count();
  if (totals.demoted == 0) return totals;
  run.attempted = true;
  stages.call_standby(run, totals.demoted);
  return count();
}

template <class Match, class Backend>
buffer<Match> allocate_list(const Backend& backend, std::uint64_t matches, std::string_view call) {
  try {
    return buffer<Match>{backend, matches};
  } catch (const error& failure) {
    if (failure.code() != errc::out_of_budget && failure.code() != errc::out_of_memory) throw;
    throw error{failure.code(), call,
                "the list of " + std::to_string(matches) + " matches needs " +
                    std::to_string(matches * sizeof(Match)) + " bytes, which is over the " +
                    (failure.code() == errc::out_of_budget ? "memory budget" : "free memory"),
                "count the matches instead, scan less at a time, narrow the rules, or allow more "
                "memory"};
  }
}

/// `list` has room for the matches that `count_now` found.
template <class Backend, class Policy>
void write_list(pipeline<Backend, Policy>& stages, scan_run& run, const scan_totals& totals,
                match* list) {
  run.book.list = list;
  run.book.list_capacity = totals.matches;
  if (totals.spilled != 0) stages.spill(run);
  if (totals.matches != 0) stages.gather(run);
}

}  // namespace vyre::scan::detail
