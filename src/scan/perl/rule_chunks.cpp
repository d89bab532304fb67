#include <vyre/scan/detail/tables/rule_chunks.hpp>

#include <algorithm>
#include <numeric>

#include <vyre/core/detail/checked.hpp>

namespace vyre::scan::detail::perl {

std::vector<rule_chunks> divide_starts(std::span<const std::uint64_t> attempts,
                                       std::uint64_t starts, std::uint64_t threads,
                                       std::uint64_t forced_chunk_starts) {
  using vyre::detail::ceil_div;
  constexpr std::uint64_t least_chunk_starts = 256;
  constexpr std::uint64_t most_chunk_starts = 1U << 28U;
  /// A CPU's few threads must each have a part of the dearest rule.
  constexpr std::uint64_t least_tasks = 1U << 16U;
  const std::uint64_t most_chunks = 8 * threads;
  const std::uint64_t task_attempts = std::max(
      ceil_div(std::reduce(attempts.begin(), attempts.end()), std::max(most_chunks, least_tasks)),
      least_chunk_starts / 8);
  std::vector<rule_chunks> rules;
  std::uint64_t tasks = 0;
  for (const std::uint64_t own : attempts) {
    const std::uint64_t chunks =
        std::clamp(ceil_div(own, task_attempts), std::uint64_t{1}, most_chunks);
    const std::uint64_t wanted = forced_chunk_starts != 0
                                     ? forced_chunk_starts
                                     : std::max(ceil_div(starts, chunks), least_chunk_starts);
    rules.push_back({tasks, std::min(wanted, most_chunk_starts)});
    tasks += ceil_div(starts, rules.back().chunk_starts);
  }
  rules.push_back({tasks, 0});
  return rules;
}

}  // namespace vyre::scan::detail::perl
