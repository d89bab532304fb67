// `--backend auto`: scans on the CPU and times that. If the rest would take longer than a GPU takes
// to start, one starts in the background, and takes over when it is ready.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "scan/rule_scanner.hpp"
#include "scan/takeover.hpp"
#include "stopwatch.hpp"

namespace vyre::cli {

struct handover_setting {
  /// The CPU's scanner, which must tell `watch` of its pieces.
  std::function<std::unique_ptr<rule_scanner>(const piece_watch& watch)> make_first;
  /// Runs on another thread. If it gives null or throws, the first scanner does the whole job.
  std::function<std::unique_ptr<rule_scanner>()> make_second;
  seconds start_up = gpu_start_up;
  /// The most to keep of a pipe or a decompressed file, which the second reads from its start.
  std::uint64_t most_kept_bytes = std::uint64_t{512} << 20U;
};

/// A feed changes scanners only during its first source. The destructor waits for a second scanner
/// that is starting.
std::unique_ptr<rule_scanner> make_handover(const handover_setting& setting);

}  // namespace vyre::cli
