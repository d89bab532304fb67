// One automaton on one chunk. A chunk whose state is settled records at once. Any other starts from
// nothing, and is later handed what the chunk before leaves: a step distributes over union, so each
// part of the true state can be run by itself, and most die at once.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/sweep/settling.hpp>
#include <vyre/scan/detail/sweep/sweep_chunks.hpp>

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
class chunk_sweep {
 public:
  VYRE_HOST_DEVICE chunk_sweep(Context& ctx, const sweep_job& job, const sweep_states& states,
                               swept_automaton& own)
      : ctx_{ctx},
        job_{job},
        states_{states},
        own_{own},
        automaton_{job.data.automata[own.automaton]},
        chunks_{own.chunks} {}

  /// Returns whether the chunk is settled.
  [[nodiscard]] VYRE_HOST_DEVICE bool begin(std::uint32_t chunk) const {
    for (std::uint32_t word = 0; word < automaton_.words; ++word)
      entry(chunk)[word] = stored_exit(chunk)[word] = 0;
    flags(chunk) = read(chunk, /*is_first=*/true);
    return (flags(chunk) & unsettled) == 0;
  }

  /// Runs what the chunk before has left, and this one has not had yet. Once the automaton's
  /// patience is spent, it takes what is left of that on through the next chunks.
  [[nodiscard]] VYRE_HOST_DEVICE sweep_outcome hand_over(std::uint32_t chunk,
                                                         std::uint32_t round) const {
    const bool in_turn = round >= automaton_.patience;
    for (; chunk < chunks_.count && has_flag(chunk, unsettled) && has_news(chunk); ++chunk) {
      sweep_run run = part_of(chunk);
      const bool is_last = chunk + 1 == chunks_.count;
      const bool goes_on = run.symbols.end == places_of(chunk).end;
      run.counts_from = run.symbols.begin;
      run.records = job_.out.sink.takes_all_at_once();
      run.seed = exit(chunk - 1);
      run.seeded = entry(chunk);
      if (goes_on) run.exit = exit(chunk);
      if (goes_on && !is_last && !in_turn) run.tracked = &own_.tracked;
      // Most other carriers soon die, and would crowd the wide loops out.
      run.tracks_all = round % 4 == 3;
      const sweep_outcome outcome = sweep(ctx_, job_, run);
      if (outcome.matched) vyre::detail::relaxed::set_bits(ctx_, &flags(chunk), matched);
      if (!outcome.grew_exit || is_last) break;
      if (!in_turn) return outcome;
    }
    return {};
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool tracks() const { return !own_.tracked.is_empty(); }

  /// Replaces the first positions of cycles by as many whole cycles as fit. With only part of one,
  /// the rest would end the spreading within a few chunks. Each gets a turn at coming first.
  VYRE_HOST_DEVICE void complete_cycles(std::uint32_t round) const {
    const tracked_positions firsts = own_.tracked;
    own_.tracked.clear();
    unsigned count = 0;
    for (unsigned index = 0; index < tracked_positions::most; ++index) {
      const std::uint32_t first = firsts.position[(index + round) % tracked_positions::most];
      if (first == absent) continue;
      std::uint32_t last = first;
      while (table_of(last).is_tracked_with_next(last)) ++last;
      if (count + last - first >= tracked_positions::most) continue;
      for (std::uint32_t each = first; each <= last; ++each) own_.tracked.position[count++] = each;
    }
  }

  /// The byte of the chunk's transfer for one tracked position. The first also adds the last byte.
  VYRE_HOST_DEVICE void find_transfer(std::uint32_t chunk, unsigned index) const {
    auto* transfer = reinterpret_cast<std::uint8_t*>(stored_exit(chunk) + automaton_.words);
    transfer[index] = reached_from(chunk, index);
    if (index != 0) return;
    std::uint32_t active = tracked_transfer::anyway;
    for (unsigned each = 0; each < tracked_positions::most; ++each) {
      const std::uint32_t position = own_.tracked.position[each];
      if (position != absent && has(exit(chunk), position)) active |= 1U << each;
    }
    transfer[tracked_positions::most] = static_cast<std::uint8_t>(active);
  }

  /// A block collective: replaces each transfer by the tracked positions that are active at its
  /// exit.
  VYRE_HOST_DEVICE void spread_tracked() const {
    vyre::detail::block_team<Context> block{ctx_};
    const std::uint32_t share = ceil_div(chunks_.count, block.size());
    const std::uint32_t first = block.rank() * share;
    const std::uint32_t end = min(first + share, chunks_.count);
    std::uint64_t all = 0;
    for_each_transfer(first, end, [&](std::uint32_t /*chunk*/, std::uint64_t own) {
      all = tracked_transfer{}(all, own ^ tracked_transfer::identity);
    });
    std::uint32_t active = tracked_transfer::apply(
        block.scan(all, tracked_transfer{}).before ^ tracked_transfer::identity,
        tracked_transfer::anyway);
    for_each_transfer(first, end, [&](std::uint32_t chunk, std::uint64_t own) {
      active = tracked_transfer::apply(own, active);
      stored_exit(chunk)[automaton_.words] = active;
    });
  }

  /// Adds them to the chunk's exit.
  VYRE_HOST_DEVICE void add_tracked(std::uint32_t chunk) const {
    const std::uint32_t active = stored_exit(chunk)[automaton_.words] % tracked_transfer::anyway;
    for (std::uint32_t rest = active; rest != 0; rest &= rest - 1) {
      const std::uint32_t position = own_.tracked.position[Context::countr_zero(rest)];
      exit(chunk)[vyre::detail::word_of(position)] |= vyre::detail::bit_of(position);
    }
  }

  /// From its true state, if it has matches that are still to be recorded.
  VYRE_HOST_DEVICE void record(std::uint32_t chunk) const {
    const bool spilling = job_.out.tiles == recorded_tiles::spilled;
    if (!has_flag(chunk, matched) || !(spilling ? has_spilled(chunk) : has_flag(chunk, unsettled)))
      return;
    read(chunk, /*is_first=*/false);
  }

 private:
  // A chunk's flags.
  static constexpr std::uint32_t unsettled = 1;
  static constexpr std::uint32_t matched = 2;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t state_of(std::uint32_t chunk) const {
    return own_.first_word + std::uint64_t{chunk} * own_.stored_words;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* entry(std::uint32_t chunk) const {
    return states_.entries + state_of(chunk);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* stored_exit(std::uint32_t chunk) const {
    return states_.exits + state_of(chunk);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* exit(std::uint32_t chunk) const {
    const bool ends_piece =
        chunk + 1 == chunks_.count && job_.edges.exit != nullptr && automaton_.state_word != absent;
    return ends_piece ? job_.edges.exit + automaton_.state_word : stored_exit(chunk);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t& flags(std::uint32_t chunk) const {
    return entry(chunk)[automaton_.words];
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool has_flag(std::uint32_t chunk, std::uint32_t flag) const {
    return (vyre::detail::relaxed::load(ctx_, &flags(chunk)) & flag) != 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint8_t reached_from(std::uint32_t chunk,
                                                           unsigned index) const {
    const std::uint32_t position = own_.tracked.position[index];
    if (position == absent || !has_flag(chunk, unsettled) || has(entry(chunk), position)) return 0;
    sweep_run run = part_of(chunk);
    if (run.symbols.end != places_of(chunk).end) return 0;
    if (is_endless(position, run.symbols)) return parts_after(position, run.symbols.end - 1);
    run.seed_position = position;
    run.tracked = &own_.tracked;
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
        const std::uint32_t* words = stored_exit(min(first + index, end - 1)) + automaton_.words;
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

  [[nodiscard]] VYRE_HOST_DEVICE bool has_news(std::uint32_t chunk) const {
    using vyre::detail::relaxed::load;
    std::uint32_t news = 0;
    for (std::uint32_t word = 0; word < automaton_.words; ++word)
      news |= load(ctx_, exit(chunk - 1) + word) & ~load(ctx_, entry(chunk) + word);
    return news != 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE stretch places_of(std::uint32_t chunk) const {
    const std::uint64_t begin = job_.out.text.from + chunk * chunks_.bytes;
    return {begin, min(begin + chunks_.bytes, job_.out.text.to)};
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_filtered() const {
    return own_.automaton < job_.data.filtered_count;
  }

  [[nodiscard]] VYRE_HOST_DEVICE stretch first_stretch(stretch within) const {
    if (!is_filtered() || within.begin == within.end) return within;
    return job_.hard.first_stretch(ctx_, own_.automaton, within);
  }

  /// For a part of an unsettled chunk's state, which no clean boundary lets through.
  [[nodiscard]] VYRE_HOST_DEVICE sweep_run part_of(std::uint32_t chunk) const {
    return {.name = {own_.automaton, false}, .symbols = first_stretch(places_of(chunk))};
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool has_spilled(std::uint32_t chunk) const {
    const match_sink& sink = job_.out.sink;
    const stretch places = places_of(chunk);
    return sink.revisits_between(ctx_, places.begin - 1, places.end);
  }

  // Returns the chunk's flags.
  VYRE_HOST_DEVICE std::uint32_t read(std::uint32_t chunk, bool is_first) const {
    const stretch places = places_of(chunk);
    std::uint32_t found = 0;
    VYRE_ROLLED
    for (stretch own = first_stretch(places); own.begin < own.end;
         own = first_stretch({own.end, places.end})) {
      sweep_run run{.name = {own_.automaton, true}, .symbols = own, .counts_from = own.begin};
      if (!find_beginning(chunk, is_first, run)) found |= unsettled;
      run.records = !is_first || (found & unsettled) == 0 || job_.out.sink.takes_all_at_once();
      if (is_first && own.end == places.end) run.exit = exit(chunk);
      if (sweep(ctx_, job_, run).matched) found |= matched;
    }
    return found;
  }

  // Gives the run its warm-up or its seed. Returns whether that is sure to lead to the true state.
  VYRE_HOST_DEVICE bool find_beginning(std::uint32_t chunk, bool is_first, sweep_run& run) const {
    const settling<Context> past{ctx_, job_, own_.automaton};
    std::uint64_t& first = run.symbols.begin;
    if (first == job_.out.text.from) {
      run.counts_from = first - 1;
      run.seed = past.entry();
      if (run.seed == nullptr) first = past.first_symbol();
      return true;
    }
    if (is_filtered() && !job_.hard.has(ctx_, own_.automaton, first - 1)) {
      first = past.warm_up_of(first, past.clean_window());
      return true;
    }
    const std::uint64_t most =
        min(chunks_.bytes, max(chunks_.bytes / 4, std::uint64_t{history_bytes}));
    if (is_first) {
      const std::uint64_t warm_up =
          past.warm_up_for(first, min(most, longest_warm_up), is_worth_a_trial());
      if (warm_up == past.unsettled) {
        // What a short warm-up finds is part of the true state, and most often all of it.
        const sweep_run guess{.name = run.name,
                              .symbols = {past.warm_up_of(first, min(most, guess_bytes)), first},
                              .exit = entry(chunk)};
        if (sweep(ctx_, job_, guess).is_alive) run.seed = entry(chunk);
        return false;
      }
      entry(chunk)[automaton_.words + 1] = static_cast<std::uint32_t>(first - warm_up);
      first = warm_up;
    } else if (has_flag(chunk, unsettled)) {
      run.seed = entry(chunk);
    } else {
      first -= entry(chunk)[automaton_.words + 1];
    }
    return true;
  }

  // A trial has large states, and they are seldom of use again. It only spares the second reading
  // of a chunk that has matches.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_worth_a_trial() const {
    const bool has_loops = automaton_.carrier_words != 0;
    return !job_.out.sink.takes_all_at_once() &&
           (automaton_.words == 1 ||
            chunks_.bytes >= (has_loops ? std::uint64_t{512} * automaton_.carrier_words
                                        : std::uint64_t{8192} * automaton_.words));
  }

  static constexpr std::uint64_t longest_warm_up = 16384;
  static constexpr std::uint64_t guess_bytes = 64;

  Context& ctx_;
  const sweep_job& job_;
  const sweep_states& states_;
  swept_automaton& own_;
  const sweep_automaton& automaton_;
  sweep_chunks chunks_;
};

}  // namespace vyre::scan::detail
