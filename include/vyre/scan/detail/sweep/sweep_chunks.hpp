// How finely each automaton's text is cut. A scan lasts as long as its slowest chunk, and each
// chunk stores two states. So an automaton with eight times the words gets half the chunks.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/tables/sweep_tables.hpp>

namespace vyre::scan::detail {

/// The `stored_size` of several automata, in one word so that one atomic addition gives each its
/// place.
struct size_sum {
  std::uint64_t code;

  [[nodiscard]] VYRE_HOST_DEVICE static size_sum of(const sweep_automaton& automaton) {
    const stored_size size{automaton};
    return {std::uint64_t{size.share_words} << 32U | size.words};
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t words_with(std::uint64_t shares) const {
    return static_cast<std::uint32_t>(code) + (code >> 32U) * shares;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t shares_in(std::uint64_t words) const {
    return (words - words_with(0)) / max(code >> 32U, std::uint64_t{1});
  }
};

/// From the text's `from` on.
struct sweep_chunks {
  std::uint32_t count;
  std::uint64_t bytes;
};

struct chunk_plan {
  std::uint64_t places;
  std::uint64_t least_bytes;
  std::uint64_t shares;  ///< That each automaton has.

  [[nodiscard]] VYRE_HOST_DEVICE sweep_chunks chunks_of(const stored_size& size) const {
    return cut(size.shares_per_chunk);
  }

  /// No automaton has more.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t most_chunks() const { return cut(1).count; }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE sweep_chunks cut(std::uint32_t shares_per_chunk) const {
    const std::uint64_t bytes = max(ceil_div(places, shares / shares_per_chunk + 1), least_bytes);
    return {static_cast<std::uint32_t>(ceil_div(places, bytes)), bytes};
  }
};

}  // namespace vyre::scan::detail
