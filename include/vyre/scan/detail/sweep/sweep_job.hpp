// The sweeps' share of one scan, and what one thread is asked to do of it at a stretch.
#pragma once

#include <cstdint>

#include <vyre/scan/detail/matches/unordered_recorder.hpp>
#include <vyre/scan/detail/sweep/hard_regions.hpp>
#include <vyre/scan/detail/sweep/state_cache.hpp>
#include <vyre/scan/detail/sweep/wake_map.hpp>

namespace vyre::scan::detail {

struct sweep_job {
  sweep_data data;
  unordered_recorder out;  ///< With the text and the sink.
  piece_edges<std::uint32_t> edges;
  hard_regions hard;
  wake_map wakes;
  state_cache cache;
  set_workspace workspace;
  std::uint64_t* unbuilt_steps;  ///< Since the cache was last emptied.
};

/// A few positions of one automaton that outlive chunks. Unused ones are `absent`.
struct tracked_positions {
  static constexpr unsigned most = max_tracked_positions;

  std::uint32_t position[most];

  [[nodiscard]] VYRE_HOST_DEVICE bool is_empty() const { return position[0] == absent; }

  VYRE_HOST_DEVICE void clear() {
    for (std::uint32_t& each : position) each = absent;
  }
};

struct sweep_run {
  using position_kind = std::uint32_t sparse_word::*;
  static constexpr std::uint64_t never = ~std::uint64_t{0};

  dfa_name name;
  stretch symbols;
  /// The first symbol whose matches count. If that is before the run, so do those of its seed.
  std::uint64_t counts_from = never;
  bool records = false;  ///< Otherwise it only tells whether there are matches.

  // What is active at first: one position, all of a kind, or a stored state. Only the last is
  // for a run that is searching.
  std::uint32_t seed_position = absent;
  position_kind seed_kind = nullptr;
  const std::uint32_t* seed = nullptr;
  std::uint32_t* seeded = nullptr;  ///< It takes only the positions that it adds to this.

  std::uint32_t* exit = nullptr;  ///< It adds its last state to this.
  /// With an `exit`, it adds the wide loops that are new there. Without, it says which are active.
  tracked_positions* tracked = nullptr;
  bool tracks_all = false;  ///< Carriers, and not only wide loops.
  /// If given, it fills an empty `tracked` with the active positions of large cycles from this on.
  std::uint32_t tracks_from = absent;
};

/// Of a run, and of its last state.
struct sweep_outcome {
  bool matched = false;
  bool is_alive = false;
  bool is_past_cut = false;
  bool grew_exit = false;
  bool added_tracked = false;
  std::uint8_t tracked = 0;  ///< A bit for each.
};

}  // namespace vyre::scan::detail
