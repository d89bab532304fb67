// The rules and texts that are timed, and the matches that they must give.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <vyre/scan/match.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::bench {

/// Of a set of matches. It ignores their order, so that a peer's threads can each make a part.
struct digest {
  std::uint64_t count = 0;
  std::uint64_t sum = 0;

  void add(std::uint64_t end, std::uint32_t id) {
    std::uint64_t mixed =
        (end * 0x9E3779B97F4A7C15U) ^ (std::uint64_t{id} * 0xC2B2AE3D27D4EB4FU + 1);
    mixed = (mixed ^ (mixed >> 31U)) * 0xBF58476D1CE4E5B9U;
    sum += mixed ^ (mixed >> 29U);
    ++count;
  }

  friend bool operator==(const digest&, const digest&) = default;
};

using match_visitor = std::function<void(std::uint64_t end, std::uint32_t id)>;

struct workload {
  std::string name;
  std::vector<scan::rule> rules;
  scan::engine engine = scan::engine::automatic;
  /// Whether every match is short, so that a peer may cut the text among its threads.
  bool divisible = false;
  std::function<std::string(std::uint64_t bytes)> text;
  /// Visits the matches of `text(bytes)`, known by other means than the scan being timed.
  std::function<void(std::uint64_t bytes, const match_visitor&)> expected;
};

/// The real sets if VYRE_DATA_DIR is set and generated ones if not, then the worst cases.
std::vector<workload> scan_workloads();

}  // namespace vyre::bench
