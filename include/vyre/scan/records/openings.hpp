// Matches that end at a record's offset 0. Empty records share a place, so the ledger cannot tell
// whose they are; but they depend on nothing except the record's first symbol.
#pragma once

#include <cstdint>
#include <span>

#include <vyre/core/buffer.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/records/for_each_index.hpp>
#include <vyre/scan/records/running_counts.hpp>
#include <vyre/scan/run/column_view.hpp>
#include <vyre/scan/run/results.hpp>

namespace vyre::scan::detail {

/// A rule that matches at offset 0 before some symbols.
struct opening_rule {
  std::uint32_t id;
  std::uint32_t rank;
  std::uint32_t symbols[ceil_div(regex::detail::symbol_count, 32U)];

  [[nodiscard]] VYRE_HOST_DEVICE bool matches_before(unsigned symbol) const {
    return (symbols[symbol / 32] >> symbol % 32 & 1U) != 0;
  }
};

inline regex::detail::symbol_set opening_symbols(const automaton& rule) {
  regex::detail::symbol_set symbols;
  const auto enter = [&](const regex::detail::position& next) {
    if (rule.looks_ahead && next.accepts) symbols |= next.symbols;
  };
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    const regex::detail::position& own = rule.positions[index];
    if (!own.starts) continue;
    enter(own);
    if (!own.symbols[regex::detail::text_begin]) continue;
    if (own.accepts && !rule.looks_ahead) return symbols.set();
    for (const position_range& range : rule.follow(index)) {
      for (std::uint32_t to = range.first; to <= range.last; ++to) enter(rule.positions[to]);
    }
  }
  return symbols;
}

/// Ascending by id.
inline lean_vector<opening_rule> opening_rules(std::span<const unit> units) {
  lean_vector<opening_rule> rules;
  for (std::uint32_t rank = 0; rank < units.size(); ++rank) {
    const regex::detail::symbol_set symbols = opening_symbols(units[rank].automaton);
    if (symbols.none()) continue;
    opening_rule& rule = rules.emplace_back(opening_rule{units[rank].id, rank, {}});
    for (unsigned symbol = 0; symbol < symbols.size(); ++symbol) {
      if (symbols[symbol]) rule.symbols[symbol / 32] |= 1U << symbol % 32;
    }
  }
  return rules;
}

struct openings {
  column_view column;
  span<const opening_rule> rules;

  [[nodiscard]] VYRE_HOST_DEVICE unsigned first_symbol(std::uint64_t record) const {
    const text_view text = column.text_of(static_cast<std::uint32_t>(record));
    return text.symbol_at(text.begin);
  }

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_match(std::uint64_t record, Visit visit) const {
    const unsigned symbol = first_symbol(record);
    for (const opening_rule& rule : rules) {
      if (rule.matches_before(symbol)) visit(rule.id);
    }
  }

  /// The number of a record's matches.
  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t record) const {
    std::uint64_t count = 0;
    for_each_match(record, [&](std::uint32_t /*id*/) { ++count; });
    return count;
  }
};

struct lower_by_openings {
  openings found;
  std::uint64_t* lowest_ids;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t record) const {
    found.for_each_match(
        record, [&](std::uint64_t id) { lowest_ids[record] = min(lowest_ids[record], id); });
  }
};

struct tally_openings {
  openings found;
  std::uint64_t* tallies;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    for (std::uint64_t first = ctx.global_thread() - ctx.lane(); first < found.column.records;
         first += ctx.grid_threads()) {
      const bool has_record = first + ctx.lane() < found.column.records;
      const unsigned symbol = has_record ? found.first_symbol(first + ctx.lane()) : 0;
      for (const opening_rule& rule : found.rules) {
        const std::uint64_t count =
            ctx.reduce_add(has_record && rule.matches_before(symbol) ? 1U : 0U);
        if (ctx.lane() == 0 && count != 0) {
          vyre::detail::relaxed::add(ctx, tallies + rule.rank, count);
        }
      }
    }
  }
};

/// The indices are those of the other matches, and then one for each record.
struct merge_openings {
  openings found;
  const std::uint64_t* openings_before;  ///< By record.
  span<const record_match> others;
  record_match* merged;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t index) const {
    if (index < others.size()) {
      merged[index + openings_before[others[index].record + 1]] = others[index];
      return;
    }
    const auto record = static_cast<std::uint32_t>(index - others.size());
    if (openings_before[record] == openings_before[record + 1]) return;
    record_match* next = merged + openings_before[record] +
                         vyre::detail::partition_point(0, others.size(), [&](std::uint64_t other) {
                           return others[other].record < record;
                         });
    found.for_each_match(record, [&](std::uint32_t id) { *next++ = {0, id, record}; });
  }
};

/// The list with the openings in their places. Synchronises once.
template <class Policy, class Backend>
buffer<record_match> with_openings(const Backend& backend, buffer<record_match> list,
                                   const openings& found) {
  const running_counts counts = sum_up<Policy>(backend, found.column.records, found);
  if (counts.total == 0) return list;
  auto merged = allocate_list<record_match>(backend, list.size() + counts.total, "the column");
  for_each_index<Policy>(backend, list.size() + found.column.records,
                         merge_openings{found, counts.before.data(), list.view(), merged.data()});
  return merged;
}

}  // namespace vyre::scan::detail
