// The rules and texts that are timed, and the matches that they must give.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "harness.hpp"
#include "scan/contenders.hpp"

namespace vyre::bench {

using match_visitor = std::function<void(scan::match_span)>;

struct workload {
  std::string name;
  task job;
  /// Writes a text of this size, into a string that is reused because fresh pages are slow.
  std::function<void(std::uint64_t bytes, std::string& text)> write_text;
  /// Visits the matches of that text, known by other means than the scan being timed.
  std::function<void(std::uint64_t bytes, const match_visitor&)> expected;
  /// Hyperscan if the build has it and otherwise the CPU backend; none for tokens.
  lazy<contender_ptr> peer{};
  /// What the text repeats, if it does.
  lazy<std::string> tile{};
  std::uint64_t bytes = input_bytes();

  /// It lasts until the next call, on any workload.
  [[nodiscard]] std::string_view text(std::uint64_t size) const;
};

void write_tiled(std::string_view tile, std::uint64_t bytes, std::string& text);
std::vector<scan::rule> parse_rules(std::string contents, std::string_view name);

/// The real sets if VYRE_DATA_DIR is set and generated ones if not, then the worst cases.
std::vector<workload> scan_workloads();

/// Real sets whose matches may be of any length, for a list and for the rules that fire on each
/// record. None without VYRE_DATA_DIR.
std::vector<workload> hard_workloads();

/// Random words of 10 to 14 letters, for timing the compiler.
workload word_list(std::uint32_t count);

}  // namespace vyre::bench
