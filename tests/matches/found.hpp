// A matcher's results on the host, in a form that compares and prints.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include <vyre/scan/matcher.hpp>

#include "matches/linked_scanner.hpp"

namespace vyre::test {

/// On a short text they are the backtracker, a bimachine, and a DFA, which only a matcher has.
inline constexpr scan::engine perl_engines[]{scan::engine::automatic, scan::engine::lazy_dfa,
                                             scan::engine::table};

struct perl_match {
  std::uint32_t record;
  std::uint64_t start;
  std::uint64_t end;
  std::uint32_t id;
  std::vector<std::int64_t> groups{};  ///< Two offsets for each, or -1.

  friend bool operator==(const perl_match&, const perl_match&) = default;

  friend std::ostream& operator<<(std::ostream& out, const perl_match& found) {
    out << found.record << ':' << found.start << '-' << found.end << " id " << found.id;
    for (const std::int64_t each : found.groups) out << ' ' << each;
    return out;
  }
};

using perl_matches = std::vector<perl_match>;

template <class Backend>
perl_matches fetch(const Backend& backend, const scan::match_table& table) {
  const auto records = to_host(backend, table.records);
  const auto offsets = to_host(backend, table.group_offsets);
  const auto groups = to_host(backend, table.groups);
  perl_matches all;
  for (const scan::match_span& each : to_host(backend, table.spans)) {
    const std::size_t index = all.size();
    all.push_back({records.empty() ? 0 : records[index], each.start, each.end, each.id});
    if (offsets.empty()) continue;
    for (std::uint64_t group = offsets[index]; group < offsets[index + 1]; ++group) {
      all.back().groups.push_back(static_cast<std::int64_t>(groups[group].start));
      all.back().groups.push_back(static_cast<std::int64_t>(groups[group].end));
    }
  }
  return all;
}

template <class Backend>
perl_matches found_by(const Backend& backend, const scan::rule& rule, const std::string& text,
                      std::uint64_t chunk_bytes = 0) {
  scan::matcher matcher{backend, {rule}, {.chunk_bytes = chunk_bytes}};
  return fetch(backend, matcher.groups(to_device(backend, text)));
}

template <class Call>
error error_of(Call call) {
  try {
    call();
  } catch (const error& fault) {
    return fault;
  }
  return {errc::job_failure, "", "nothing was thrown", ""};
}

inline perl_matches without_groups(perl_matches all) {
  for (perl_match& each : all) each.groups.clear();
  return all;
}

}  // namespace vyre::test
