// How one group cuts the text, and the states that its chunks hand to one another.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/append_queue.hpp>
#include <vyre/scan/report.hpp>

namespace vyre::scan::detail {

/// A chunk is a whole number of tiles, and a span a whole number of chunks.
struct chunking {
  std::uint32_t chunk_count;
  std::uint32_t chunk_tiles;
  std::uint32_t chunk_bytes;
  std::uint32_t
      warm_up_bytes;  ///< Read before a chunk, from the empty state, to guess its entry state.
  std::uint32_t span_count;
  std::uint32_t span_chunks;
  std::uint32_t settle_bytes;  ///< Probes that agree after this much of a span are run once.

  std::uint32_t
      most_probes;  ///< More distinct ones than this take longer than one team takes alone.

  /// The last span hands nothing on, so it needs no transfer.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t transfer_count() const { return span_count - 1; }
};

struct handover_flags {
  std::uint32_t unsettled;  ///< Whether a state outlived a chunk that had not expected it.
  std::uint32_t distinct_probes;

  /// Otherwise, if it is unsettled, one team repairs all the spans in turn.
  [[nodiscard]] VYRE_HOST_DEVICE bool uses_transfers(const chunking& cut) const {
    return unsettled != 0 && distinct_probes <= cut.most_probes;
  }
};

/// A state at either edge of a piece of a stream.
template <class Word>
struct piece_edges {
  const Word* entry = nullptr;  ///< Null where the text begins, or where the history will do.
  Word* exit = nullptr;         ///< Null if no piece will need it.
};

/// Only for a group with loops; without them the warm-up is exact, and `entries` is null.
template <class Word>
struct handover {
  std::uint32_t state_words;
  std::uint32_t
      probe_count;  ///< Probe 0 adds nothing to a span's entry state, and the others add a seed.
  const Word* seeds;
  /// By chunk. Each exit follows from its entry, and both are part of the true state.
  Word* entries;
  Word* exits;
  handover_flags* flags;
  /// A transfer is the exit state of each probe. Those of single spans come first, then of pairs.
  Word* transfers;
  std::uint32_t*
      leaders;           ///< By span and probe: the lowest probe that settled into the same state.
  std::uint32_t* queue;  ///< The leaders, each as probe * transfer count + span.
  Word* span_entries;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t at(std::uint64_t state) const {
    return state * state_words;
  }

  [[nodiscard]] VYRE_HOST_DEVICE Word* outcome(std::uint64_t transfer, std::uint32_t probe) const {
    return transfers + at(transfer * probe_count + probe);
  }

  [[nodiscard]] VYRE_HOST_DEVICE vyre::detail::append_queue<std::uint32_t> leader_queue() const {
    return {queue, &flags->distinct_probes};
  }
};

}  // namespace vyre::scan::detail
