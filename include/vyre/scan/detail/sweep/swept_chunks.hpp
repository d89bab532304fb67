// One automaton's chunks in one scan: their places, and the states and flags that each one stores.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/sweep/chunk_division.hpp>

namespace vyre::scan::detail {

struct chunk_flag {
  static constexpr std::uint32_t unsettled = 1;
  static constexpr std::uint32_t matched = 2;
};

struct swept_chunks {
  const sweep_job& job;
  const sweep_states& states;
  swept_automaton& own;
  const sweep_automaton& automaton = job.data.automata[own.automaton];

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t handed_words() const {
    return automaton.hands_states_over() ? automaton.words : 0;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t state_of(std::uint32_t chunk) const {
    return own.first_word + std::uint64_t{chunk} * own.stored_words;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* entry(std::uint32_t chunk) const {
    return states.entries + state_of(chunk);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* stored_exit(std::uint32_t chunk) const {
    return states.exits + state_of(chunk);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* exit(std::uint32_t chunk) const {
    if (job.edges.exit != nullptr && automaton.state_word != absent &&
        places_of(chunk).end == job.out.text.to)
      return job.edges.exit + automaton.state_word;
    return handed_words() == 0 ? nullptr : stored_exit(chunk);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t& flags(std::uint32_t chunk) const {
    return entry(chunk)[handed_words()];
  }
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE bool has_flag(Context& ctx, std::uint32_t chunk,
                                               std::uint32_t flag) const {
    return (vyre::detail::relaxed::load(ctx, &flags(chunk)) & flag) != 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE stretch places_of(std::uint32_t chunk) const {
    const std::uint64_t begin = own.chunks.places.begin + chunk * own.chunks.bytes;
    return {begin, min(begin + own.chunks.bytes, own.chunks.places.end)};
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_filtered() const {
    return own.automaton < job.data.filtered_count;
  }

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE stretch first_stretch(Context& ctx, stretch within) const {
    if (!is_filtered() || within.begin == within.end) return within;
    return job.hard.first_stretch(ctx, own.automaton, within);
  }

  /// For a part of an unsettled chunk's state, which no clean boundary lets through.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE sweep_run part_of(Context& ctx, std::uint32_t chunk) const {
    return {.name = {own.automaton, false}, .symbols = first_stretch(ctx, places_of(chunk))};
  }
};

}  // namespace vyre::scan::detail
