// The states that the chunks of one group hand to one another. A segment is run from each state in
// which it might be entered, and each of those runs is a *guess*.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/append_queue.hpp>
#include <vyre/scan/detail/tables/scratch_layout.hpp>

namespace vyre::scan::detail {

struct chunk_flags {
  /// The complement of the first chunk that a state outlived which it had not expected, or else 0.
  std::uint32_t changed;
  std::uint32_t mispredicted;  ///< Whether such a state is left after `follow`.
  std::uint32_t distinct_guesses;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t first_changed() const { return ~changed; }

  /// Otherwise, if it is mispredicted, one team rescans all the segments in turn.
  [[nodiscard]] VYRE_HOST_DEVICE bool uses_transfers(const chunking& chunked) const {
    return mispredicted != 0 && distinct_guesses <= chunked.most_guesses;
  }
};

/// Only for a group with loops; without them the warm-up is exact, and `entries` is null.
template <class Word>
struct chunk_states {
  std::uint32_t state_words;
  /// Guess 0 adds nothing to a segment's entry state, and the others add a seed.
  std::uint32_t guess_count;
  const Word* seeds;
  /// By chunk. Each exit follows from its entry, and both are part of the true state.
  Word* entries;
  Word* exits;
  chunk_flags* flags;
  /// A transfer is the exit state of each guess. Those of single segments come first, then of
  /// pairs.
  Word* transfers;
  /// By segment and guess: the lowest guess that converged on the same state.
  std::uint32_t* leaders;
  std::uint32_t* queue;  ///< The leaders, each as guess * transfer count + segment.
  Word* segment_entries;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t at(std::uint64_t state) const {
    return state * state_words;
  }

  [[nodiscard]] VYRE_HOST_DEVICE Word* outcome(std::uint64_t transfer, std::uint32_t guess) const {
    return transfers + at(transfer * guess_count + guess);
  }

  [[nodiscard]] VYRE_HOST_DEVICE vyre::detail::append_queue<std::uint32_t> leader_queue() const {
    return {queue, &flags->distinct_guesses};
  }
};

}  // namespace vyre::scan::detail
