#include "automata/nfa.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "automata/pattern_error.hpp"

namespace vyre::automata {

std::uint64_t nfa::edge_count() const {
  std::uint64_t edges = 0;
  for (const interval range : follow_ranges) edges += range.size();
  return edges;
}

void nfa::add_row(interval_list& successors, std::size_t most_ranges) {
  coalesce(successors);
  append(follow_ranges, successors);
  successors.clear();
  if (follow_ranges.size() > most_ranges) refuse_follow_ranges(most_ranges);
  follow_offsets.push_back(static_cast<std::uint32_t>(follow_ranges.size()));
}

void refuse_follow_ranges(std::size_t most_ranges) {
  refuse_size("the pattern needs", most_ranges, "follow ranges",
              "lower its repeat counts, or put fewer alternatives next to each other or in a loop");
}

void add_alternative(nfa& whole, nfa branch) {
  if (whole.size() == 0) {
    whole = std::move(branch);
    return;
  }
  const std::uint32_t base = whole.size();
  const std::uint32_t ranges = whole.follow_offsets.back();
  append(whole.positions, branch.positions);
  for (const interval range : branch.follow_ranges) {
    whole.follow_ranges.push_back({base + range.first, base + range.last});
  }
  for (const std::uint32_t offset : std::span{branch.follow_offsets}.subspan(1)) {
    whole.follow_offsets.push_back(ranges + offset);
  }
}

nfa reversed(const nfa& source, std::size_t most_ranges) {
  const std::uint32_t size = source.size();
  // By reversed position: the values at which its list of successors differs from the one before.
  std::vector<std::vector<std::uint32_t>> flips(size + 1);
  const auto flip = [&](std::uint32_t row, std::uint32_t successor) {
    if (!flips[row].empty() && flips[row].back() == successor) {
      flips[row].pop_back();
    } else {
      flips[row].push_back(successor);
    }
    flips[row].push_back(successor + 1);
  };
  for (std::uint32_t successor = 0; successor < size; ++successor) {
    for (const interval to : source.follow(size - 1 - successor)) {
      flip(size - 1 - to.last, successor);
      flip(size - to.first, successor);
    }
  }

  nfa result;
  interval_list successors;
  std::vector<std::uint32_t> bounds;  // Where the current row's ranges begin and end, in turn.
  std::vector<std::uint32_t> next;
  for (std::uint32_t row = 0; row < size; ++row) {
    const position& own = source.positions[size - 1 - row];
    result.positions.push_back({own.symbols, own.accepts, own.starts});
    next.clear();
    std::ranges::set_symmetric_difference(bounds, flips[row], std::back_inserter(next));
    bounds.swap(next);
    for (std::size_t index = 0; index < bounds.size(); index += 2) {
      successors.push_back({bounds[index], bounds[index + 1] - 1});
    }
    result.add_row(successors, most_ranges);
  }
  return result;
}

nfa framed(const nfa& source, empty_matches empties, std::size_t most_ranges) {
  nfa result;
  interval_list successors;
  result.positions.reserve(source.size() + 2);
  result.positions.push_back({.symbols = symbols_behind(kinds::all), .starts = true});
  for (std::uint32_t index = 0; index < source.size(); ++index) {
    const position& own = source.positions[index];
    result.positions.push_back({.symbols = own.symbols,
                                .starts = own.looks_behind,
                                .accepts = own.accepts && source.looks_ahead});
    if (own.starts && !own.looks_behind) successors.push_back({index + 1, index + 1});
  }
  result.positions.push_back({.symbols = symbols_ahead(kinds::all), .accepts = true});
  result.add_row(successors, most_ranges);

  for (std::uint32_t index = 0; index < source.size(); ++index) {
    const position& own = source.positions[index];
    for (const interval to : source.follow(index))
      successors.push_back({to.first + 1, to.last + 1});
    if (own.accepts && !source.looks_ahead)
      successors.push_back({source.size() + 1, source.size() + 1});
    // The context of an empty match leads to finals only, and any other context to none.
    const bool is_empty_match =
        own.looks_behind && !successors.empty() && result.positions[successors[0].first].accepts;
    if (is_empty_match && empties == empty_matches::drop) successors.clear();
    result.add_row(successors, most_ranges);
  }
  result.add_row(successors, most_ranges);
  return result;
}

std::optional<std::uint32_t> fixed_length(const nfa& source) {
  constexpr std::uint32_t unknown = ~std::uint32_t{0};
  std::vector<std::uint32_t> bytes_before(source.size(), unknown);
  std::uint32_t length = unknown;
  const auto agree = [](std::uint32_t& known, std::uint32_t found) {
    if (known == unknown) known = found;
    return known == found;
  };
  for (std::uint32_t from = 0; from < source.size(); ++from) {
    const position& own = source.positions[from];
    if (!own.starts && bytes_before[from] == unknown) continue;
    if (own.accepts && !agree(length, bytes_before[from])) return std::nullopt;
    for (const interval range : source.follow(from)) {
      for (std::uint32_t to = range.first; to <= range.last; ++to) {
        if (to <= from || !agree(bytes_before[to], own.starts ? 0 : bytes_before[from] + 1)) {
          return std::nullopt;
        }
      }
    }
  }
  return length == unknown ? std::nullopt : std::optional{length};
}

}  // namespace vyre::automata
