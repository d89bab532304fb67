// One automaton on one chunk. A chunk whose state is settled records at once. Any other starts from
// a guess, and is later handed what the chunk before leaves: a step distributes over union, so each
// part of the true state can be run by itself, and most die at once.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/sweep/settling.hpp>
#include <vyre/scan/detail/sweep/swept_chunks.hpp>

namespace vyre::scan::detail {

template <class Context>
class chunk_sweep {
 public:
  VYRE_HOST_DEVICE chunk_sweep(Context& ctx, const swept_chunks& chunks)
      : ctx_{ctx},
        chunks_{chunks},
        job_{chunks.job},
        own_{chunks.own},
        automaton_{chunks.automaton} {}

  /// Returns whether the chunk is settled.
  [[nodiscard]] VYRE_HOST_DEVICE bool begin(std::uint32_t chunk) const {
    for (std::uint32_t word = 0; word < chunks_.handed_words(); ++word)
      chunks_.entry(chunk)[word] = chunks_.stored_exit(chunk)[word] = 0;
    chunks_.flags(chunk) = read(chunk, /*is_first=*/true);
    return (chunks_.flags(chunk) & chunk_flag::unsettled) == 0;
  }

  /// Runs what the chunk before has left, and this one has not had yet. Once the automaton's
  /// patience is spent, it takes what is left of that on through the next chunks.
  [[nodiscard]] VYRE_HOST_DEVICE sweep_outcome hand_over(std::uint32_t chunk,
                                                         std::uint32_t round) const {
    const bool in_turn = round >= automaton_.patience;
    for (; chunk < own_.chunks.count && chunks_.has_flag(ctx_, chunk, chunk_flag::unsettled) &&
           has_news(chunk);
         ++chunk) {
      sweep_run run = chunks_.part_of(ctx_, chunk);
      const bool is_last = chunk + 1 == own_.chunks.count;
      const bool goes_on = run.symbols.end == chunks_.places_of(chunk).end;
      run.counts_from = run.symbols.begin;
      run.records = job_.out.sink.takes_all_at_once();
      run.seed = chunks_.exit(chunk - 1);
      run.seeded = chunks_.entry(chunk);
      if (goes_on) run.exit = chunks_.exit(chunk);
      if (goes_on && !is_last && !in_turn) run.tracked = &own_.tracked;
      // Most other carriers soon die, and would crowd the wide loops out.
      run.tracks_all = round % 4 == 3;
      const sweep_outcome outcome = sweep(ctx_, job_, run);
      if (outcome.matched)
        vyre::detail::relaxed::set_bits(ctx_, &chunks_.flags(chunk), chunk_flag::matched);
      if (!outcome.grew_exit || is_last) break;
      if (!in_turn) return outcome;
      job_.out.sink.work.add_serial(ctx_, own_.chunks.bytes);
    }
    return {};
  }

  /// From its true state, if it has matches that are still to be recorded.
  VYRE_HOST_DEVICE void record(std::uint32_t chunk) const {
    const bool spilling = job_.out.tiles == recorded_tiles::spilled;
    if (!chunks_.has_flag(ctx_, chunk, chunk_flag::matched) ||
        !(spilling ? has_spilled(chunk) : chunks_.has_flag(ctx_, chunk, chunk_flag::unsettled)))
      return;
    read(chunk, /*is_first=*/false);
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE bool has_news(std::uint32_t chunk) const {
    using vyre::detail::relaxed::load;
    std::uint32_t news = 0;
    for (std::uint32_t word = 0; word < automaton_.words; ++word)
      news |= load(ctx_, chunks_.exit(chunk - 1) + word) & ~load(ctx_, chunks_.entry(chunk) + word);
    return news != 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool has_spilled(std::uint32_t chunk) const {
    const match_sink& sink = job_.out.sink;
    const stretch places = chunks_.places_of(chunk);
    return sink.revisits_between(ctx_, places.begin - 1, places.end);
  }

  // Returns the chunk's flags.
  VYRE_HOST_DEVICE std::uint32_t read(std::uint32_t chunk, bool is_first) const {
    const stretch places = chunks_.places_of(chunk);
    std::uint32_t found = 0;
    VYRE_ROLLED
    for (stretch own = chunks_.first_stretch(ctx_, places); own.begin < own.end;
         own = chunks_.first_stretch(ctx_, {own.end, places.end})) {
      sweep_run run{.name = {own_.automaton, true}, .symbols = own, .counts_from = own.begin};
      if (!find_beginning(chunk, is_first, run)) found |= chunk_flag::unsettled;
      run.records =
          !is_first || (found & chunk_flag::unsettled) == 0 || job_.out.sink.takes_all_at_once();
      if (is_first && own.end == places.end) run.exit = chunks_.exit(chunk);
      if (sweep(ctx_, job_, run).matched) found |= chunk_flag::matched;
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
    if (chunks_.is_filtered() && !job_.hard.has(ctx_, own_.automaton, first - 1)) {
      first = past.warm_up_of(first, past.clean_window());
      return true;
    }
    if (!automaton_.hands_states_over()) {
      first = past.warm_up_of(first, automaton_.head_length);
      return true;
    }
    const std::uint64_t most =
        min(own_.chunks.bytes, max(own_.chunks.bytes / 4, std::uint64_t{history_bytes}));
    if (is_first) {
      const std::uint64_t warm_up =
          past.warm_up_for(first, min(most, longest_warm_up), is_worth_a_trial());
      if (warm_up == past.unsettled) {
        // What a short warm-up finds is part of the true state, and most often all of it.
        const sweep_run guess{.name = run.name,
                              .symbols = {past.warm_up_of(first, min(most, guess_bytes)), first},
                              .exit = chunks_.entry(chunk)};
        if (sweep(ctx_, job_, guess).is_alive) run.seed = chunks_.entry(chunk);
        return false;
      }
      chunks_.entry(chunk)[automaton_.words + 1] = static_cast<std::uint32_t>(first - warm_up);
      first = warm_up;
    } else if (chunks_.has_flag(ctx_, chunk, chunk_flag::unsettled)) {
      run.seed = chunks_.entry(chunk);
    } else {
      first -= chunks_.entry(chunk)[automaton_.words + 1];
    }
    return true;
  }

  // A trial has large states, and they are seldom of use again. It only spares the second reading
  // of a chunk that has matches.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_worth_a_trial() const {
    const bool has_loops = automaton_.carrier_words != 0;
    return !job_.out.sink.takes_all_at_once() &&
           (automaton_.words == 1 ||
            own_.chunks.bytes >= (has_loops ? std::uint64_t{512} * automaton_.carrier_words
                                            : std::uint64_t{8192} * automaton_.words));
  }

  static constexpr std::uint64_t longest_warm_up = 16384;
  static constexpr std::uint64_t guess_bytes = 64;

  Context& ctx_;
  swept_chunks chunks_;
  const sweep_job& job_;
  swept_automaton& own_;
  const sweep_automaton& automaton_;
};

}  // namespace vyre::scan::detail
