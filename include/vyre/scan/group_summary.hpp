// The plan as a caller sees it: which rules run together, on what, and why.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <vyre/scan/options.hpp>

namespace vyre::scan {

/// The rules that share one pass over the text.
struct group_summary {
  scan::engine engine;  ///< If `filtered`, the one that takes a rule where it is hard to verify.
  bool filtered;        ///< Whether the rules run only where the filter finds their literals.
  std::vector<std::uint32_t> ids;  ///< Ascending.
  std::uint64_t positions;
  std::string description;  ///< For people; its wording may change.
};

}  // namespace vyre::scan
