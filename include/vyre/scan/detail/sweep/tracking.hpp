// Spreads positions that outlive chunks over all of them at once. Each chunk gives a matrix of
// where a few *tracked* positions lead, and a prefix scan joins the matrices. It only ever adds
// positions that are active, so what it misses is handed over later.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/sweep/settling.hpp>
#include <vyre/scan/detail/sweep/swept_chunks.hpp>

namespace vyre::scan::detail {

/// What a chunk makes of the tracked positions: byte i has those that position i leads to, and the
/// last byte those that are active anyway. Bit 7 stands for that one.
struct tracked_transfer {
  static constexpr std::uint64_t identity = 0x8040201008040201;
  static constexpr std::uint32_t anyway = 1U << tracked_positions::most;

  [[nodiscard]] VYRE_HOST_DEVICE static std::uint32_t apply(std::uint64_t transfer,
                                                            std::uint32_t active) {
    std::uint64_t reached = (active & anyway) != 0 ? transfer >> 56U : 0;
    for (active %= anyway; active != 0; active >>= 1U, transfer >>= 8U)
      reached |= (active & 1U) != 0 ? transfer : 0;
    return static_cast<std::uint8_t>(reached);
  }

  /// One after the other. Each is stored as its difference from the identity, as a scan needs.
  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t first, std::uint64_t second) const {
    std::uint64_t both = 0;
    first ^= identity;
    for (unsigned shift = 0; shift < 64; shift += 8) {
      const auto active = static_cast<std::uint8_t>(first >> shift);
      if (active != 0) both |= std::uint64_t{apply(second ^ identity, active)} << shift;
    }
    return both ^ identity;
  }
};

template <class Context>
class tracking {
 public:
  VYRE_HOST_DEVICE tracking(Context& ctx, const swept_chunks& chunks)
      : ctx_{ctx},
        chunks_{chunks},
        job_{chunks.job},
        own_{chunks.own},
        automaton_{chunks.automaton} {}

  /// Replaces the first positions of cycles by as many whole cycles as fit. With only part of one,
  /// the rest would end the spreading within a few chunks. Each gets a turn at coming first, and
  /// a large one then has the round.
  VYRE_HOST_DEVICE void complete_cycles(std::uint32_t round) const {
    const tracked_positions firsts = own_.tracked;
    own_.tracked.clear();
    unsigned count = 0;
    for (unsigned index = 0; index < tracked_positions::most; ++index) {
      const std::uint32_t first = firsts.position[(index + round) % tracked_positions::most];
      if (first == absent) continue;
      if (count == 0 && is_in_large_cycle(first)) {
        own_.tracked.position[0] = first;
        return;
      }
      std::uint32_t last = first;
      while (table_of(last).is_tracked_with_next(last)) ++last;
      if (count + last - first >= tracked_positions::most) continue;
      for (std::uint32_t each = first; each <= last; ++each) own_.tracked.position[count++] = each;
    }
  }

  /// The byte of the chunk's transfer for one tracked position. The first also adds the last byte.
  VYRE_HOST_DEVICE void find_transfer(std::uint32_t chunk, unsigned index) const {
    auto* transfer = reinterpret_cast<std::uint8_t*>(chunks_.stored_exit(chunk) + automaton_.words);
    transfer[index] = reached_from(chunk, index);
    if (index != 0) return;
    const tracked_positions at_exit = tracked_at(chunks_.places_of(chunk).end);
    std::uint32_t active = tracked_transfer::anyway;
    for (unsigned each = 0; each < tracked_positions::most; ++each) {
      const std::uint32_t position = at_exit.position[each];
      if (position != absent && has(chunks_.exit(chunk), position)) active |= 1U << each;
    }
    transfer[tracked_positions::most] = static_cast<std::uint8_t>(active);
  }

  /// A block collective: replaces each transfer by the tracked positions that are active at its
  /// exit.
  VYRE_HOST_DEVICE void spread(vyre::detail::block_team<Context>& block) const {
    const std::uint32_t share = ceil_div(own_.chunks.count, block.size());
    const std::uint32_t first = block.rank() * share;
    const std::uint32_t end = min(first + share, own_.chunks.count);
    std::uint64_t all = 0;
    for_each_transfer(first, end, [&](std::uint32_t /*chunk*/, std::uint64_t own) {
      all = tracked_transfer{}(all, own ^ tracked_transfer::identity);
    });
    std::uint32_t active = tracked_transfer::apply(
        block.scan(all, tracked_transfer{}).before ^ tracked_transfer::identity,
        tracked_transfer::anyway);
    for_each_transfer(first, end, [&](std::uint32_t chunk, std::uint64_t own) {
      active = tracked_transfer::apply(own, active);
      chunks_.stored_exit(chunk)[automaton_.words] = active;
    });
  }

  /// Adds them to the chunk's exit.
  VYRE_HOST_DEVICE void add_to_exit(std::uint32_t chunk) const {
    const std::uint32_t active =
        chunks_.stored_exit(chunk)[automaton_.words] % tracked_transfer::anyway;
    if (active == 0) return;
    const tracked_positions at_exit = tracked_at(chunks_.places_of(chunk).end);
    for (std::uint32_t rest = active; rest != 0; rest &= rest - 1) {
      const std::uint32_t position = at_exit.position[Context::countr_zero(rest)];
      chunks_.exit(chunk)[vyre::detail::word_of(position)] |= vyre::detail::bit_of(position);
    }
  }

 private:
  /// Enough to tell where a cycle is within one character or word of the text.
  static constexpr std::uint64_t telling_bytes = 16;

  [[nodiscard]] VYRE_HOST_DEVICE bool is_in_large_cycle(std::uint32_t position) const {
    return (table_of(position).large_cycles & vyre::detail::bit_of(position)) != 0;
  }

  // A large cycle, such as `.*` in UTF-8, can be in only a few of its positions after any one piece
  // of text. So each boundary tracks its own. They must not depend on what the cache holds.
  [[nodiscard]] VYRE_HOST_DEVICE tracked_positions tracked_at(std::uint64_t place) const {
    const std::uint32_t first = own_.tracked.position[0];
    if (!is_in_large_cycle(first)) return own_.tracked;
    tracked_positions possible{};
    possible.clear();
    const settling<Context> past{ctx_, job_, own_.automaton};
    sweep(ctx_, job_,
          {.name = {own_.automaton, false},
           .symbols = {past.warm_up_of(place, telling_bytes), place},
           .seed_kind = &sparse_word::large_cycles,
           .tracked = &possible,
           .tracks_from = first});
    return possible;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint8_t reached_from(std::uint32_t chunk,
                                                           unsigned index) const {
    if (!chunks_.has_flag(ctx_, chunk, chunk_flag::unsettled)) return 0;
    const stretch places = chunks_.places_of(chunk);
    const std::uint32_t position = tracked_at(places.begin).position[index];
    if (position == absent || has(chunks_.entry(chunk), position)) return 0;
    sweep_run run = chunks_.part_of(ctx_, chunk);
    if (run.symbols.end != places.end) return 0;
    if (is_endless(position, run.symbols)) return parts_after(position, run.symbols.end - 1);
    run.seed_position = position;
    tracked_positions at_exit = tracked_at(places.end);
    run.tracked = &at_exit;
    return sweep(ctx_, job_, run).tracked;
  }

  // It loads several at a time, since a thread has hundreds.
  template <class Visit>
  VYRE_HOST_DEVICE void for_each_transfer(std::uint32_t first, std::uint32_t end,
                                          Visit visit) const {
    constexpr unsigned together = 8;
    VYRE_ROLLED
    for (; first < end; first += together) {
      std::uint64_t loaded[together];
      VYRE_UNROLL
      for (unsigned index = 0; index < together; ++index) {
        const std::uint32_t* words =
            chunks_.stored_exit(min(first + index, end - 1)) + automaton_.words;
        loaded[index] = std::uint64_t{words[1]} << 32U | words[0];
      }
      VYRE_UNROLL
      for (unsigned index = 0; index < together; ++index) {
        if (first + index < end) visit(first + index, loaded[index]);
      }
    }
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool has(std::uint32_t* state, std::uint32_t position) const {
    return vyre::detail::bit_row{state}.has(ctx_, position);
  }

  [[nodiscard]] VYRE_HOST_DEVICE const sparse_word& table_of(std::uint32_t position) const {
    return job_.data.nfas.words[automaton_.first_word + vyre::detail::word_of(position)];
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_endless(std::uint32_t position, stretch symbols) const {
    return (table_of(position).endless_loops & vyre::detail::bit_of(position)) != 0 &&
           (!job_.out.sink.column.exists() ||
            job_.out.text_around(symbols.begin - 1).end > symbols.end);
  }

  /// The tracked parts of an endless loop that are active after `place`. What else it leads to is
  /// found when it is handed over.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint8_t parts_after(std::uint32_t position,
                                                          std::uint64_t place) const {
    using vyre::detail::bit_of;
    const std::uint32_t symbol = job_.out.text.symbol_at(place);
    std::uint32_t active = 0;
    for (unsigned index = 0; index < tracked_positions::most; ++index) {
      const std::uint32_t part = own_.tracked.position[index];
      if (part == absent || (table_of(part).masks[symbol] & bit_of(part)) == 0) continue;
      std::uint32_t low = min(part, position);
      while (low != max(part, position) && table_of(low).is_tracked_with_next(low)) ++low;
      if (low == max(part, position)) active |= 1U << index;
    }
    return static_cast<std::uint8_t>(active);
  }

  Context& ctx_;
  swept_chunks chunks_;
  const sweep_job& job_;
  swept_automaton& own_;
  const sweep_automaton& automaton_;
};

}  // namespace vyre::scan::detail
