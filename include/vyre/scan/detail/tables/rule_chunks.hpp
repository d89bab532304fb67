// How a backtracker's work is divided. A *task* is one rule on one chunk of starts, and a rule that
// has more to try gets more and smaller chunks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace vyre::scan::detail::perl {

struct rule_chunks {
  std::uint64_t first_task;
  std::uint64_t chunk_starts;
};

/// `attempts` has a guess for each rule. The result has one entry more, with the number of tasks.
/// There are enough to even out the work of `threads`, and no more, since each has its memory.
[[nodiscard]] std::vector<rule_chunks> divide_starts(std::span<const std::uint64_t> attempts,
                                                     std::uint64_t starts, std::uint64_t threads,
                                                     std::uint64_t forced_chunk_starts);

}  // namespace vyre::scan::detail::perl
