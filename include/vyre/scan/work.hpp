// What scans have cost, in steps and not in time. A step is about one lookup in a small table.
#pragma once

#include <cstdint>
#include <vector>

namespace vyre::scan {

struct rule_work {
  std::uint32_t id;
  std::uint64_t steps;
};

/// It leaves out the handling of the matches themselves.
struct work_report {
  std::uint64_t steps = 0;         ///< In all.
  std::uint64_t filter_steps = 0;  ///< The search for literals, which all its rules share.
  /// The rest, dearest first. Rules that run together share their cost by their sizes.
  std::vector<rule_work> by_id;
  /// The bytes of the chunks that had to wait for one another, and were read by one thread in turn.
  std::uint64_t serial_bytes = 0;
};

}  // namespace vyre::scan
