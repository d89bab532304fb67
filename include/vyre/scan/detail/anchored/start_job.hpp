// A thread finds one match's leftmost start, by a search backwards from its end. Searches that take
// too long give up for their whole id, and are done again with a reach table.
#pragma once

#include <cstdint>

#include <vyre/core/context.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/anchored/matchers.hpp>
#include <vyre/scan/detail/anchored/reach_table.hpp>
#include <vyre/scan/detail/anchored/search.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail::anchored {

/// What the kernels tell the host, in words that start as 0.
enum start_status : std::uint8_t {
  status_bad_match,  ///< The complement of the least index of a pair that is no match.
  status_gave_up,    ///< Whether any search did.
  status_spent,      ///< From here on, by search: the bytes of its whole stretches.
};

struct start_input {
  backward_text text;
  span<const match> matches;
  match_span* spans;
  span<const start_rule> rules;
  span<const start_search> searches;
  std::uint64_t* status;
  /// For a stream that goes on: the next piece's `carried`, for all the searches. Each is one more
  /// task, after the matches.
  span<std::uint64_t> carried_on;
  /// For a column, and otherwise null. The `matches` are then those of `record_match`.
  const std::uint64_t* record_offsets = nullptr;

  [[nodiscard]] VYRE_HOST_DEVICE backward_text text_of(std::uint64_t task) const {
    if (record_offsets == nullptr) return text;
    const std::uint32_t record = reinterpret_cast<const record_match*>(matches.data())[task].record;
    return text.part(record_offsets[record], record_offsets[record + 1]);
  }

  /// An id's searches may cost about what its table would.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t budget(const start_search& own) const {
    return 2 * text.end + 4 * own.stretch_bytes;
  }
};

/// The last of `items` whose `key` is at most `value`, or the first.
template <class Item, class Key>
VYRE_HOST_DEVICE const Item& last_up_to(span<const Item> items, Key Item::* key, Key value) {
  std::uint64_t first = 0;
  for (std::uint64_t count = items.size(); count > 1; count -= count / 2) {
    if (items[first + count / 2].*key <= value) first += count / 2;
  }
  return items[first];
}

/// Does the tasks whose searches are of this kind; or with a table, only those of its search.
template <matcher_kind Kind>
struct start_job {
  static constexpr matcher_kind kind = Kind;
  static constexpr bool stages = false;

  start_input input;
  std::uint32_t tabled_search = no_search;
  reach_table table{};

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, const thread_memory& memory,
                                   std::uint64_t task) const {
    const bool is_match = task < input.matches.size();
    const std::uint64_t carried = task - input.matches.size();
    if (!is_match && carried >= input.carried_on.size()) return;
    const std::uint32_t index =
        is_match ? search_for_match(ctx, task) : search_for_carried(carried);
    if (index == no_search || (tabled_search != no_search && index != tabled_search)) return;
    const start_search& own = input.searches[index];
    if (kind_of(own.image) != Kind) return;

    backward_text text = input.text_of(task);
    if (text.carried != nullptr) text.carried += own.first_carried;
    const std::uint64_t origin =
        is_match ? text.top - input.matches[task].end : text.begin + backward_text::history_bytes;
    matcher<Kind, Context> back{memory, own.image};
    if (is_match) {
      back.start(text.symbol_before(origin));
    } else {
      back.resume(text.symbol_before(origin),
                  static_cast<std::uint32_t>(carried - own.first_carried));
    }
    reach found = 0;
    if (!finish(ctx, back, text, origin, index, found)) return;
    const std::uint64_t start = text.top - place_of(found);
    if (!is_match) {
      input.carried_on[carried] = found == 0 ? 0 : start + 1;
    } else if (found == 0) {
      refuse(ctx, task);
    } else {
      write(task, start);
    }
  }

 private:
  /// One search is serial, so it gives up after this many bytes, or after its first few stretches.
  static constexpr std::uint64_t max_serial_bytes = 8192;
  static constexpr unsigned min_stretches = 4;

  template <class Context>
  VYRE_HOST_DEVICE void refuse(Context& ctx, std::uint64_t task) const {
    vyre::detail::relaxed::raise(ctx, input.status + status_bad_match, ~task);
  }

  VYRE_HOST_DEVICE void write(std::uint64_t task, std::uint64_t start) const {
    input.spans[task] = {start, input.matches[task].end, input.matches[task].id};
  }

  /// Settles the match at once if it needs no search, or cannot be one.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t search_for_match(Context& ctx, std::uint64_t task) const {
    const match found = input.matches[task];
    const start_rule rule = last_up_to(input.rules, &start_rule::id, found.id);
    const backward_text text = input.text_of(task);
    if (rule.id != found.id || found.end < rule.length || found.end > text.top - text.begin ||
        text.top - found.end >= text.stop()) {
      refuse(ctx, task);
      return no_search;
    }
    if (rule.search == no_search && Kind == matcher_kind::table && tabled_search == no_search) {
      write(task, found.end - rule.length);
    }
    return rule.search;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t search_for_carried(std::uint64_t carried) const {
    const start_search& own = last_up_to(input.searches, &start_search::first_carried, carried);
    return static_cast<std::uint32_t>(&own - input.searches.data());
  }

  /// Takes the search to its end, or gives up and returns false.
  template <class Context, class Matcher>
  VYRE_HOST_DEVICE bool finish(Context& ctx, Matcher& back, const backward_text& text,
                               std::uint64_t place, std::uint32_t index, reach& found) const {
    const bool tabled = tabled_search != no_search;
    const std::uint64_t stretch = input.searches[index].stretch_bytes;
    const std::uint64_t budget = input.budget(input.searches[index]);
    std::uint64_t* spent = input.status + status_spent + index;
    if (!tabled && vyre::detail::relaxed::load(ctx, spent) > budget) return false;
    for (unsigned stretches = 1;; ++stretches) {
      const std::uint64_t limit = tabled ? table.boundary(place >> table.chunk_bits)
                                         : round_up(place + stretch, word_bytes);
      found = max(found, search<Context>(back, text, place, limit));
      if (tabled) found = max(found, table.look_up(ctx, back, place).found);
      if (tabled || !back.alive()) return true;
      const bool too_long = stretches >= min_stretches && stretches * stretch >= max_serial_bytes;
      const std::uint64_t cost = too_long ? budget + 1 : stretch;
      if (vyre::detail::relaxed::add(ctx, spent, cost) + cost > budget) break;
      place = limit;
    }
    vyre::detail::relaxed::store(ctx, input.status + status_gave_up, std::uint64_t{1});
    return false;
  }
};

/// Keeps the last bytes of a stream for its next piece, the latest first.
struct history_job {
  static constexpr matcher_kind kind = matcher_kind::table;
  static constexpr bool stages = false;

  backward_text text;
  std::uint8_t* history;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, const thread_memory& /*memory*/,
                                   std::uint64_t task) const {
    if (task >= backward_text::history_bytes || text.begin + task >= text.end) return;
    history[task] = static_cast<std::uint8_t>(text.symbol_at(text.begin + task));
  }
};

}  // namespace vyre::scan::detail::anchored
