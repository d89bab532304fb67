// The tuning of scoring and mining. No result depends on it.
#pragma once

#include <cstdint>

namespace vyre::induce {

/// To change a member, derive from this and hide it.
template <class Backend>
struct default_policy {
  static constexpr unsigned block_threads = 1024;
  /// Fewer than the device holds leave room for other work.
  static constexpr unsigned max_blocks = 1024;
  /// An example with more work is shared among all warps.
  static constexpr unsigned warp_items = Backend::lanes == 1 ? 2048 : 128;
  /// The scratch memory that a wave aims for. It takes less under a budget.
  static constexpr std::uint64_t wave_bytes = std::uint64_t{64} << 20U;
  /// Mining keeps a count for every rule if there are no more than so many rules for each fact.
  static constexpr std::uint64_t rules_per_fact = 1024;
  /// Otherwise it does so only for a head with no more than so many bodies for each witness, which
  /// is a way in which a body covers one of its facts. The other heads' witnesses are sorted.
  static constexpr std::uint64_t bodies_per_witness = 8;
};

}  // namespace vyre::induce
