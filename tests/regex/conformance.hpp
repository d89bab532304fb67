// The scan data under VYRE_DATA_DIR: Hyperscan's conformance cases.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <vyre/scan/program.hpp>

#include "support/data.hpp"

namespace vyre::test {

/// `$VYRE_DATA_DIR/scan`, if there is one.
inline std::optional<std::filesystem::path> scan_data_directory() {
  return data_directory("scan");
}

std::string from_hex(const std::string& digits);

struct conformance_case {
  std::string input;
  std::vector<std::uint64_t> ends;
  /// The ends rest on Hyperscan's older Unicode tables, and ours differ.
  bool unicode_departure = false;
};

struct conformance_pattern {
  scan::rule rule;
  std::vector<conformance_case> cases;
};

/// The cases of `directory/conformance.jsonl.zst`, gathered by pattern.
std::vector<conformance_pattern> load_conformance(const std::filesystem::path& directory);

}  // namespace vyre::test
