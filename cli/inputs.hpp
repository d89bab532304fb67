// Expands a command's operands into the files to read, walking folders as `grep -r` does, but in
// an order that does not depend on the file system.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/source.hpp>

namespace vyre::cli {

struct input {
  std::string path;
  /// Why it cannot be read, if that is known already. It is reported when its turn comes.
  std::optional<error> fault = std::nullopt;
  /// On disk, for a regular file, which can be read more than once.
  std::optional<std::uint64_t> size = std::nullopt;
  /// What to read instead of `path`, if that was opened early.
  std::unique_ptr<io::source> opened = nullptr;
};

/// Operands keep their order. A folder's entries go by the bytes of their names, depth first, and
/// of those only folders and regular files count: no links, pipes or devices.
std::vector<input> list_inputs(std::span<const std::string> operands);

}  // namespace vyre::cli
