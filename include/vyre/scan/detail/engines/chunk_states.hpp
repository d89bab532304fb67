// The states that the chunks of one group hand to one another. A *path* is a run through a segment
// from one of the states in which it might be entered.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/append_queue.hpp>
#include <vyre/scan/detail/tables/scratch_layout.hpp>

namespace vyre::scan::detail {

struct chunk_flags {
  std::uint32_t mispredicted;  ///< Whether a state outlived a chunk that had not expected it.
  std::uint32_t distinct_paths;

  /// Otherwise, if it is mispredicted, one team rescans all the segments in turn.
  [[nodiscard]] VYRE_HOST_DEVICE bool uses_transfers(const chunking& cut) const {
    return mispredicted != 0 && distinct_paths <= cut.most_paths;
  }
};

/// Only for a group with loops; without them the warm-up is exact, and `entries` is null.
template <class Word>
struct chunk_states {
  std::uint32_t state_words;
  /// Path 0 adds nothing to a segment's entry state, and the others add a seed.
  std::uint32_t path_count;
  const Word* seeds;
  /// By chunk. Each exit follows from its entry, and both are part of the true state.
  Word* entries;
  Word* exits;
  chunk_flags* flags;
  /// A transfer is the exit state of each path. Those of single segments come first, then of pairs.
  Word* transfers;
  /// By segment and path: the lowest path that converged on the same state.
  std::uint32_t* leaders;
  std::uint32_t* queue;  ///< The leaders, each as path * transfer count + segment.
  Word* segment_entries;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t at(std::uint64_t state) const {
    return state * state_words;
  }

  [[nodiscard]] VYRE_HOST_DEVICE Word* outcome(std::uint64_t transfer, std::uint32_t path) const {
    return transfers + at(transfer * path_count + path);
  }

  [[nodiscard]] VYRE_HOST_DEVICE vyre::detail::append_queue<std::uint32_t> leader_queue() const {
    return {queue, &flags->distinct_paths};
  }
};

}  // namespace vyre::scan::detail
