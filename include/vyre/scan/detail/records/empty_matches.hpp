// Matches that end at a record's offset 0. Empty records share a place, so the sink cannot tell
// whose they are; but they depend on nothing except the record's first symbol.
#pragma once

#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/matches/fired_sink.hpp>
#include <vyre/scan/detail/matches/match_list.hpp>
#include <vyre/scan/detail/matches/running_counts.hpp>
#include <vyre/scan/detail/tables/plan.hpp>
#include <vyre/scan/detail/text/column_view.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail {

struct empty_matches {
  column_view column;
  span<const empty_match_rule> rules;

  [[nodiscard]] VYRE_HOST_DEVICE unsigned first_symbol(std::uint64_t record) const {
    const text_view text = column.text_of(static_cast<std::uint32_t>(record));
    return text.symbol_at(text.begin);
  }

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_match(std::uint64_t record, Visit visit) const {
    const unsigned symbol = first_symbol(record);
    for (const empty_match_rule& rule : rules) {
      if (rule.matches_before(symbol)) visit(rule);
    }
  }

  /// The number of a record's matches.
  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t record) const {
    std::uint64_t count = 0;
    for_each_match(record, [&](const empty_match_rule& /*rule*/) { ++count; });
    return count;
  }
};

struct fire_empty_matches {
  empty_matches found;
  fired_sink fired;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t record) const {
    found.for_each_match(record, [&](const empty_match_rule& rule) {
      fired.fire(ctx, static_cast<std::uint32_t>(record), rule.rank, rule.id);
    });
  }
};

struct count_empty_matches {
  empty_matches found;
  std::uint64_t* counts;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    for (std::uint64_t first = ctx.global_thread() - ctx.lane(); first < found.column.records;
         first += ctx.grid_threads()) {
      const bool has_record = first + ctx.lane() < found.column.records;
      const unsigned symbol = has_record ? found.first_symbol(first + ctx.lane()) : 0;
      for (const empty_match_rule& rule : found.rules) {
        const std::uint64_t count =
            ctx.reduce_add(has_record && rule.matches_before(symbol) ? 1U : 0U);
        if (ctx.lane() == 0 && count != 0) {
          vyre::detail::relaxed::add(ctx, counts + rule.rank, count);
        }
      }
    }
  }
};

/// The indices are those of the other matches, and then one for each record.
struct merge_empty_matches {
  empty_matches found;
  const std::uint64_t* empty_matches_before;  ///< By record.
  span<const record_match> others;
  record_match* merged;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t index) const {
    if (index < others.size()) {
      merged[index + empty_matches_before[others[index].record + 1]] = others[index];
      return;
    }
    const auto record = static_cast<std::uint32_t>(index - others.size());
    if (empty_matches_before[record] == empty_matches_before[record + 1]) return;
    record_match* next = merged + empty_matches_before[record] +
                         vyre::detail::partition_point(0, others.size(), [&](std::uint64_t other) {
                           return others[other].record < record;
                         });
    found.for_each_match(record,
                         [&](const empty_match_rule& rule) { *next++ = {0, rule.id, record}; });
  }
};

/// The list with the empty matches in their places. Synchronises once.
template <class Policy, class Backend>
buffer<record_match> with_empty_matches(const Backend& backend, buffer<record_match> list,
                                        const empty_matches& found) {
  const running_counts counts = sum_up<Policy>(backend, found.column.records, found);
  if (counts.total == 0) return list;
  auto merged = allocate_list<record_match>(backend, list.size() + counts.total, "the column");
  for_each_index<Policy>(
      backend, list.size() + found.column.records,
      merge_empty_matches{found, counts.before.data(), list.view(), merged.data()});
  return merged;
}

}  // namespace vyre::scan::detail
