// How far back in the text the cause of an active position can lie, which decides what a chunk must
// learn from the chunks before it.
#pragma once

#include <algorithm>
#include <cstdint>

#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/automaton.hpp>

namespace vyre::scan::detail {

using regex::detail::automaton;
using regex::detail::position_range;
using vyre::detail::lean_vector;

enum class lifetime : std::uint8_t {
  head,     ///< No loop leads to it, so a warm-up of fixed length finds it.
  carrier,  ///< On a loop or between loops: it can outlive any chunk.
  tail,     ///< After the last loop: it dies out within a fixed length.
};

inline lean_vector<lifetime> lifetimes_of(const automaton& rule) {
  // Every loop has an edge that does not lead upwards, and between such edges paths only climb. So
  // one sweep each way finds what a loop leads to and what leads to a loop.
  lean_vector<lifetime> lifetimes(rule.size(), lifetime::head);
  lean_vector<std::uint32_t> reached_until(rule.size());
  const auto reach = [&](std::uint32_t first, std::uint32_t last) {
    reached_until[first] = std::max(reached_until[first], last + 1);
  };
  for (std::uint32_t from = 0; from < rule.size(); ++from) {
    for (const position_range& to : rule.follow(from)) {
      if (to.first <= from) reach(to.first, std::min(to.last, from));
    }
  }
  for (std::uint32_t from = 0, until = 0; from < rule.size(); ++from) {
    until = std::max(until, reached_until[from]);
    if (from >= until) continue;
    lifetimes[from] = lifetime::tail;
    for (const position_range& to : rule.follow(from)) {
      if (to.last > from) reach(std::max(to.first, from + 1), to.last);
    }
  }
  lean_vector<std::uint32_t> next_carrier(rule.size() + 1, rule.size());
  for (std::uint32_t from = rule.size(); from-- > 0;) {
    next_carrier[from] = next_carrier[from + 1];
    if (lifetimes[from] == lifetime::head) continue;
    for (const position_range& to : rule.follow(from)) {
      if (to.first <= from || next_carrier[to.first] <= to.last) {
        lifetimes[from] = lifetime::carrier;
        next_carrier[from] = from;
      }
    }
  }
  return lifetimes;
}

/// The most positions on a path that stays among the heads, or among the tails.
inline std::uint32_t longest_path(const automaton& rule, const lean_vector<lifetime>& lifetimes,
                                  lifetime among) {
  // A tree of maxima, because a run of optional positions has quadratically many edges.
  const std::uint32_t size = rule.size();
  lean_vector<std::uint32_t> longest(2 * std::size_t{size} + 2);
  for (std::uint32_t from = size; from-- > 0;) {
    if (lifetimes[from] != among) continue;
    std::uint32_t after = 0;
    for (const position_range& to : rule.follow(from)) {
      for (std::uint32_t low = size + to.first, high = size + to.last + 1; low < high;
           low /= 2, high /= 2) {
        if (low % 2 != 0) after = std::max(after, longest[low++]);
        if (high % 2 != 0) after = std::max(after, longest[--high]);
      }
    }
    for (std::uint32_t node = size + from; node > 0 && longest[node] <= after; node /= 2) {
      longest[node] = after + 1;
    }
  }
  return longest[1];
}

/// The same facts for a rule or a group of rules.
struct history {
  std::uint32_t head_length = 0;
  std::uint32_t tail_length = 0;
  std::uint32_t carriers = 0;  ///< The most in any one rule.

  static history of(const automaton& rule) {
    const lean_vector<lifetime> lifetimes = lifetimes_of(rule);
    const auto carriers = std::count(lifetimes.begin(), lifetimes.end(), lifetime::carrier);
    return {longest_path(rule, lifetimes, lifetime::head),
            carriers == 0 ? 0 : longest_path(rule, lifetimes, lifetime::tail),
            static_cast<std::uint32_t>(carriers)};
  }

  [[nodiscard]] bool has_loops() const { return carriers > 0; }

  void cover(const history& other) {
    head_length = std::max(head_length, other.head_length);
    tail_length = std::max(tail_length, other.tail_length);
    carriers = std::max(carriers, other.carriers);
  }
};

}  // namespace vyre::scan::detail
