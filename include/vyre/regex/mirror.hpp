// A position automaton turned around, for runs that read the text backwards.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/intervals.hpp>

namespace vyre::regex::detail {

/// The same matches, read from right to left. The positions change ends too, so that edges still
/// lead upwards. The time depends on the ranges, not on the edges that they stand for.
/// `add_row` is `add_follow_row`, or its like under another limit.
template <class AddRow>
automaton mirror(const automaton& rule, AddRow add_row) {
  const std::uint32_t size = rule.size();
  // By mirrored position: the values at which its list of successors differs from the one before.
  lean_vector<lean_vector<std::uint32_t>> flips(size + 1);
  const auto flip = [&](std::uint32_t row, std::uint32_t successor) {
    if (!flips[row].empty() && flips[row].back() == successor) {
      flips[row].pop_back();
    } else {
      flips[row].push_back(successor);
    }
    flips[row].push_back(successor + 1);
  };
  for (std::uint32_t successor = 0; successor < size; ++successor) {
    for (const interval to : rule.follow(size - 1 - successor)) {
      flip(size - 1 - to.last, successor);
      flip(size - to.first, successor);
    }
  }

  automaton mirrored;
  interval_list successors;
  lean_vector<std::uint32_t> bounds;  // Where the current row's ranges begin and end, in turn.
  lean_vector<std::uint32_t> next;
  for (std::uint32_t row = 0; row < size; ++row) {
    const position& own = rule.positions[size - 1 - row];
    mirrored.positions.push_back({own.symbols, own.accepts, own.starts});
    next.resize(bounds.size() + flips[row].size());
    const std::uint32_t* end = std::set_symmetric_difference(
        bounds.begin(), bounds.end(), flips[row].begin(), flips[row].end(), next.begin());
    next.truncate(static_cast<std::size_t>(end - next.begin()));
    bounds.swap(next);
    for (std::size_t index = 0; index < bounds.size(); index += 2) {
      successors.push_back({bounds[index], bounds[index + 1] - 1});
    }
    add_row(mirrored, successors);
  }
  return mirrored;
}

}  // namespace vyre::regex::detail
