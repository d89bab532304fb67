// The rules of one `vyre scan`, compiled for what it prints.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/scan/alphabet/alphabet.hpp>

namespace vyre::cli {

struct compiled_rules : scan::detail::coded_program {
  /// Whether every rule takes each line for a subject, so that an input may be cut at any newline.
  bool by_line;
  /// The ids, ascending, that have flag `H` and take lines for subjects. The program lacks the
  /// flag.
  std::vector<std::uint32_t> first_in_line;
};

}  // namespace vyre::cli
