// The command as one rank of a job that mpirun or srun started. Rank 0 has the input and the
// output, and the others work for it.
#pragma once

#include <cstdlib>
#include <span>
#include <string_view>

#include "common_options.hpp"
#include "console.hpp"
#include "output.hpp"

namespace vyre::cli {

/// Starting MPI takes a good part of a second, so it needs a launcher's word or the user's.
inline bool is_launched_as_rank() {
  if (const char* chosen = std::getenv("VYRE_MPI"); chosen != nullptr && *chosen != '\0') {
    return std::string_view{chosen} != "0";
  }
  return std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr || std::getenv("PMIX_RANK") != nullptr ||
         std::getenv("PMI_RANK") != nullptr;
}

/// Rank 0 reports any rank's error, and returns the job's status.
exit_status run_as_rank(std::span<const char* const> arguments, output& out, console& messages);

}  // namespace vyre::cli
