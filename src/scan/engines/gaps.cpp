#include "scan/engines/gaps.hpp"

#include <algorithm>
#include <utility>

namespace vyre::scan::detail {
namespace {

using namespace automata;

/// By position: whether some path from it accepts without one that the gap leads to.
std::vector<bool> escapes_from(const nfa& rule, std::uint32_t gap_position) {
  std::vector<bool> escapes(rule.size());
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::uint32_t from = rule.size(); from-- > 0;) {
      if (escapes[from] || rule.leads(gap_position, from)) continue;
      bool found = rule.positions[from].accepts;
      rule.for_each_successor(from, [&](std::uint32_t to) { found = found || escapes[to]; });
      if (found) grew = escapes[from] = true;
    }
  }
  return escapes;
}

}  // namespace

std::vector<gap> gaps_of(const nfa& rule) {
  std::vector<gap> gaps;
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    const symbol_set& symbols = rule.positions[index].symbols;
    if (!rule.leads(index, index) || symbols.count() + max_refused_bytes < 256) continue;
    gap found{index, {}};
    for (unsigned byte = 0; byte < 256; ++byte) {
      if (!symbols[byte]) found.refused.push_back(static_cast<std::uint8_t>(byte));
    }
    if (found.refused.size() <= max_refused_bytes) gaps.push_back(std::move(found));
  }
  return gaps;
}

std::vector<bool> leads_to_gap_over_text(const nfa& rule) {
  std::vector<bool> leads(rule.size());
  std::uint32_t end = 0;
  for (const gap& each : gaps_of(rule)) {
    if (!each.refused.empty() && each.refused.back() >= ' ') continue;
    leads[each.position] = true;
    end = each.position;
  }
  for (std::uint32_t from = end; from-- > 0;)
    rule.for_each_successor(from,
                            [&](std::uint32_t to) { leads[from] = leads[from] || leads[to]; });
  return leads;
}

std::size_t bytes_taken_by(const nfa& rule, interval positions) {
  symbol_set symbols;
  for (std::uint32_t index = positions.first; index <= positions.last; ++index)
    symbols |= rule.positions[index].symbols;
  return (symbols << (symbols.size() - 256)).count();
}

std::vector<wide_loop> wide_loops_of(const nfa& rule) {
  constexpr std::uint32_t most_parts = 4;
  const auto joins = [&](std::uint32_t first, std::uint32_t next) {
    for (std::uint32_t part = first; part <= next; ++part) {
      if (!rule.leads(part, next) || !rule.leads(next, part)) return false;
    }
    return true;
  };
  std::vector<wide_loop> loops;
  for (std::uint32_t first = 0, end = 0; first < rule.size(); first = std::max(end, first + 1)) {
    end = first;
    while (end < std::min(first + most_parts, rule.size()) && joins(first, end)) ++end;
    if (end == first) continue;
    const std::size_t bytes = bytes_taken_by(rule, {first, end - 1});
    if (bytes >= least_wide_bytes) loops.push_back({{first, end - 1}, bytes == 256});
  }
  return loops;
}

interval_list cycles_of(const nfa& rule) {
  interval_list cycles;
  for (std::uint32_t from = 0; from < rule.size(); ++from) {
    std::uint32_t first = absent;
    for (const interval to : rule.follow(from)) first = std::min(first, to.first);
    if (first > from) continue;
    for (; !cycles.empty() && cycles.back().last >= first; cycles.pop_back())
      first = std::min(first, cycles.back().first);
    cycles.push_back({first, from});
  }
  return cycles;
}

bool has_endless_gap(const std::vector<wide_loop>& loops) {
  return std::ranges::any_of(loops, &wide_loop::is_endless);
}

void relate_sources(const nfa& rule, wake_plan& plan) {
  plan.needed_sources = plan.start_sleeps() ? start_source : 0;
  for (std::uint32_t own = 1; own < plan.sources.size(); ++own) {
    wake_source& source = plan.sources[own];
    const std::vector<bool> escapes = escapes_from(rule, source.position);
    bool start_escapes = false;
    for (std::uint32_t index = 0; index < rule.size(); ++index)
      start_escapes = start_escapes || (escapes[index] && rule.positions[index].starts);
    if (!start_escapes) plan.needed_sources |= 1U << own;
    if (source.refusal_row != absent) continue;
    // Only earlier ones, or two gaps that lead to the same would silence each other.
    for (std::uint32_t index = 0; index < own; ++index) {
      if (!(index == 0 ? start_escapes : escapes[plan.sources[index].position]))
        source.moot_sources |= 1U << index;
    }
  }
}

std::optional<nfa> section_from(const nfa& rule, const std::vector<gap>& gaps,
                                std::uint32_t source) {
  nfa section;
  section.positions = rule.positions;
  if (source != absent) {
    for (position& each : section.positions) each.starts = false;
    rule.for_each_successor(source,
                            [&](std::uint32_t to) { section.positions[to].starts = to != source; });
  }
  interval_list cut_out;
  for (const gap& each : gaps) {
    if (section.positions[each.position].starts) return std::nullopt;
    cut_out.push_back({each.position, each.position});
  }
  coalesce(cut_out);

  interval_list outside;
  interval_list successors;
  for (std::uint32_t from = 0; from < rule.size(); ++from) {
    outside.clear();
    for (const interval range : rule.follow(from)) {
      section.positions[from].accepts |= overlaps(range, cut_out);
      append_difference(range, cut_out, outside);
    }
    // While the source is open, a start can be entered afresh, so its own loop adds nothing.
    const interval loop{from, from};
    for (const interval range : outside)
      append_difference(range, {&loop, section.positions[from].starts ? 1U : 0U}, successors);
    section.add_row(successors, absent);
  }
  return trimmed(std::move(section));
}

}  // namespace vyre::scan::detail
