// What every subcommand takes from the command line, and what it gives back to the shell.
#pragma once

#include <cstdint>
#include <optional>

#include <vyre/runtime/open_backend.hpp>

namespace vyre::cli {

enum class exit_status : std::uint8_t { success = 0, nothing_found = 1, failure = 2 };

struct common_options {
  backend_choice backend = backend_choice::automatic;
  std::optional<int> device;
  unsigned threads = 0;  ///< 0 for every core that the process may use.
  std::optional<std::uint64_t> memory_limit;
  bool stats = false;
  bool owns_process = false;          ///< Whether nothing is left to do once the results are out.
  int ranks = 1;                      ///< The processes that share the work.
  std::optional<int> place_on_node;   ///< This one's, if there are several.
  std::optional<any_backend> opened;  ///< Once the ranks have agreed on one.

  /// The backend that these options ask for.
  [[nodiscard]] any_backend open() const;
};

}  // namespace vyre::cli
