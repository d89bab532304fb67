#include "scan/engines/lifetimes.hpp"

#include <algorithm>

namespace vyre::scan::detail {
namespace {

/// The most positions on a path that stays among the heads, or among the tails.
std::uint32_t longest_path(const nfa& rule, const std::vector<lifetime>& lifetimes,
                           lifetime among) {
  // A tree of maxima, because a run of optional positions has quadratically many edges.
  const std::uint32_t size = rule.size();
  std::vector<std::uint32_t> longest(2 * std::size_t{size} + 2);
  for (std::uint32_t from = size; from-- > 0;) {
    if (lifetimes[from] != among) continue;
    std::uint32_t after = 0;
    for (const interval& to : rule.follow(from)) {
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

}  // namespace

std::vector<lifetime> lifetimes_of(const nfa& rule) {
  // Every loop has an edge that does not lead upwards, and between such edges paths only climb. So
  // one sweep each way finds what a loop leads to and what leads to a loop.
  std::vector<lifetime> lifetimes(rule.size(), lifetime::head);
  std::vector<std::uint32_t> reached_until(rule.size());
  const auto reach = [&](std::uint32_t first, std::uint32_t last) {
    reached_until[first] = std::max(reached_until[first], last + 1);
  };
  for (std::uint32_t from = 0; from < rule.size(); ++from) {
    for (const interval& to : rule.follow(from)) {
      if (to.first <= from) reach(to.first, std::min(to.last, from));
    }
  }
  for (std::uint32_t from = 0, until = 0; from < rule.size(); ++from) {
    until = std::max(until, reached_until[from]);
    if (from >= until) continue;
    lifetimes[from] = lifetime::tail;
    for (const interval& to : rule.follow(from)) {
      if (to.last > from) reach(std::max(to.first, from + 1), to.last);
    }
  }
  std::vector<std::uint32_t> next_carrier(rule.size() + 1, rule.size());
  for (std::uint32_t from = rule.size(); from-- > 0;) {
    next_carrier[from] = next_carrier[from + 1];
    if (lifetimes[from] == lifetime::head) continue;
    for (const interval& to : rule.follow(from)) {
      if (to.first <= from || next_carrier[to.first] <= to.last) {
        lifetimes[from] = lifetime::carrier;
        next_carrier[from] = from;
      }
    }
  }
  return lifetimes;
}

lookback lookback_of(const nfa& rule, const std::vector<lifetime>& lifetimes) {
  const auto carriers = std::ranges::count(lifetimes, lifetime::carrier);
  return {longest_path(rule, lifetimes, lifetime::head),
          carriers == 0 ? 0 : longest_path(rule, lifetimes, lifetime::tail),
          static_cast<std::uint32_t>(carriers)};
}

}  // namespace vyre::scan::detail
