// What the benchmarks compare instead of whole lists. Every kind of result is written as a span: a
// match without a start has 0 there, and one in a column has its record.
#pragma once

#include <cstdint>
#include <type_traits>

#include <vyre/scan/match.hpp>

namespace vyre::bench {

/// It ignores their order, so that threads can each make a part.
struct digest {
  std::uint64_t count = 0;
  std::uint64_t sum = 0;

  void add(scan::match_span found) {
    std::uint64_t mixed = (found.end * 0x9E3779B97F4A7C15U) ^ (found.start * 0xD6E8FEB86659FD93U) ^
                          (std::uint64_t{found.id} * 0xC2B2AE3D27D4EB4FU + 1);
    mixed = (mixed ^ (mixed >> 31U)) * 0xBF58476D1CE4E5B9U;
    sum += mixed ^ (mixed >> 29U);
    ++count;
  }

  friend bool operator==(const digest&, const digest&) = default;
};

inline scan::match_span as_span(scan::match found) {
  return {0, found.end, found.id};
}
inline scan::match_span as_span(scan::match_span found) {
  return found;
}
inline scan::match_span as_span(scan::record_match found) {
  return {found.record, found.end, found.id};
}

inline scan::match_span as_span(scan::fired_rule found) {
  return {found.record, 0, found.id};
}

inline bool comes_before(scan::fired_rule left, scan::fired_rule right) {
  return left.record != right.record ? left.record < right.record : left.id < right.id;
}

template <class Match>
bool comes_before(const Match& left, const Match& right) {
  if constexpr (std::is_same_v<Match, scan::record_match>) {
    if (left.record != right.record) return left.record < right.record;
  }
  return left.end != right.end ? left.end < right.end : left.id < right.id;
}

}  // namespace vyre::bench
