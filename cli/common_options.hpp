// What every subcommand takes from the command line, and what it gives back to the shell.
#pragma once

#include <cstdint>
#include <optional>

namespace vyre::cli {

enum class exit_status : std::uint8_t { success = 0, nothing_found = 1, failure = 2 };

enum class backend_choice : std::uint8_t { automatic, cpu, cuda };

struct common_options {
  backend_choice backend = backend_choice::automatic;
  std::optional<int> device;
  unsigned threads = 0;  ///< 0 for every core that the process may use.
  std::optional<std::uint64_t> memory_limit;
  bool stats = false;
  int ranks = 1;                     ///< The processes that share the work.
  std::optional<int> place_on_node;  ///< This one's, if there are several.

  /// The limit, which by default leaves a tenth of the free memory to others.
  [[nodiscard]] std::uint64_t budget(std::uint64_t free_bytes) const {
    return memory_limit.value_or(free_bytes - (free_bytes / 10));
  }
};

}  // namespace vyre::cli
