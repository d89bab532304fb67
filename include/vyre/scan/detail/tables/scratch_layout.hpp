// Cuts a text into tiles, chunks and segments, and finds each array its place in the scratch
// memory. Every array has an allowance, and together they stay under a quarter of the text plus 64
// MiB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/scan/detail/tables/filter_tables.hpp>

namespace vyre::scan::detail {

/// A chunk is a whole number of tiles, and a segment a whole number of chunks.
struct chunking {
  std::uint32_t chunk_count;
  std::uint32_t chunk_tiles;
  std::uint32_t chunk_bytes;
  std::uint32_t warm_up_bytes;  ///< Read before a chunk, from the empty state, to guess its entry.
  std::uint32_t follow_chunks;  ///< A state that is unexpected may outlive one less than this.
  std::uint32_t segment_count;
  std::uint32_t segment_chunks;
  std::uint32_t converge_bytes;  ///< Guesses that agree after this much of a segment are run once.
  std::uint32_t most_guesses;    ///< More distinct ones take longer than one team takes alone.

  [[nodiscard]] VYRE_HOST_DEVICE bool is_followed() const { return follow_chunks > 1; }

  /// The last segment hands nothing on, so it needs no transfer.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t transfer_count() const { return segment_count - 1; }
};

/// How far back in the text the cause of an active position can lie, for a rule or a group.
struct lookback {
  std::uint32_t head_length = 0;  ///< The longest path that meets no loop.
  std::uint32_t tail_length = 0;  ///< The longest after the last loop.
  std::uint32_t carriers = 0;     ///< The positions on or between loops; the most in any one rule.

  [[nodiscard]] bool has_loops() const { return carriers > 0; }

  /// Whether a stream stores the state between its pieces. Otherwise the history gives it.
  [[nodiscard]] bool keeps_stream_state() const {
    return has_loops() || head_length > history_bytes / 2;
  }
};

struct group_needs {
  detail::lookback lookback;
  std::uint64_t state_bytes = 0;
  std::uint32_t guess_count = 1;  ///< 1 if the group has no transfers.
  std::uint64_t resident_teams = 1;
  std::uint64_t workspace_bytes = 0;

  [[nodiscard]] std::uint64_t handed_bytes() const {
    return lookback.has_loops() ? state_bytes : 0;
  }
};

struct sweep_needs {
  std::uint32_t filtered_rules = 0;
  std::uint32_t least_region_bytes = 1;
  std::uint32_t wake_rows = 0;
  std::uint64_t state_words = 0;  ///< If every automaton had one chunk; 0 without sweeps.
  std::uint64_t least_chunk_bytes = 1;
  std::uint64_t most_chunks = 1;
  std::uint32_t automata = 0;
  std::uint64_t position_words = 0;
  std::uint32_t most_words = 0;  ///< Of one automaton.
  std::uint32_t block_warps = 1;
  std::uint64_t block_workspace_bytes = 0;
  std::uint64_t most_blocks = 1;
};

struct scan_needs {
  std::vector<group_needs> groups;
  std::uint32_t row_bytes = 0;
  std::uint64_t device_threads = 1;
  std::uint64_t forced_chunk_bytes = 0;
  std::uint64_t queued_candidates = 0;  ///< As many as the filter can use.
  sweep_needs sweeps{};
};

/// Byte offsets into the scratch memory, and the sizes behind them.
struct scratch_layout {
  struct group_layout {
    chunking chunked;
    std::uint64_t entries;  ///< Kept for the spill. The groups take turns at the rest.
    std::uint64_t exits;
    std::uint64_t transfers;
    std::uint64_t leaders;
    std::uint64_t queue;
    std::uint64_t segment_entries;
    std::uint64_t workspace;
  };

  struct sweep_layout {
    std::uint32_t region_shift;
    std::uint32_t region_words;  ///< Of a row.
    std::uint64_t hard_rows;     ///< One for each filtered rule, and one for any.
    std::uint64_t hard_counts;
    std::uint64_t matched_rules;
    std::uint32_t counter_bits;
    std::uint64_t counters;
    std::uint32_t cell_shift;
    std::uint32_t cell_words;
    std::uint64_t wake_rows;
    std::uint64_t used_rows;
    std::uint32_t spot_words;
    std::uint64_t wake_spots;
    std::uint64_t blocks;
    std::uint64_t locks;
    std::uint64_t workspace;
    std::uint64_t state_words;
    std::uint64_t entries;
    std::uint64_t exits;

    /// For a scan that keeps nothing in the slots, which lie between the two arrays.
    [[nodiscard]] sweep_layout with_the_slots() const {
      sweep_layout more = *this;
      more.state_words = (state_words + (exits - entries) / sizeof(std::uint32_t)) / 2;
      more.exits = entries + more.state_words * sizeof(std::uint32_t);
      return more;
    }
  };

  std::uint64_t tile_count = 0;
  std::uint32_t tile_bytes = 0;
  std::uint32_t tile_slots = 0;
  std::vector<group_layout> groups;
  sweep_layout sweeps{};
  std::uint64_t totals = 0;
  std::uint64_t tiles = 0;
  std::uint64_t revisits = 0;
  std::uint64_t cleared_bytes = 0;  ///< Each scan first clears this much.
  std::uint64_t tile_offsets = 0;
  std::uint64_t slots = 0;
  std::uint64_t candidates = 0;  ///< The filter has its turn at this memory first.
  std::uint64_t candidate_count = 0;
  std::uint64_t bytes = 0;

  /// For a text that ends at place `end`, with the sizes that suit one that ends at `shaped_for`.
  /// With the same `shaped_for`, a smaller `end` never takes more bytes.
  scratch_layout(const scan_needs& needs, std::uint64_t end, std::uint64_t shaped_for);
};

template <class T>
T* array_at(std::byte* scratch, std::uint64_t offset) {
  return reinterpret_cast<T*>(scratch + offset);
}

}  // namespace vyre::scan::detail
