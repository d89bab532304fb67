// The command as one rank of a job that mpirun or srun started. Rank 0 has the input and the
// output, and the others work for it.
#pragma once

#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "common_options.hpp"
#include "console.hpp"
#include "output.hpp"

namespace vyre::cli {

/// Whether the command was built with MPI. A macro would make every file depend on that.
bool has_mpi();

/// The value of the first of these environment variables that has one.
inline std::optional<std::string_view> first_set(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return std::nullopt;
}

/// How many tasks a launcher says that it started. PMIx has no variable for that, but Slurm does.
inline std::optional<std::string_view> launched_tasks() {
  if (const auto tasks = first_set({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})) return tasks;
  return first_set({"PMIX_RANK", "PMI_RANK"}) ? first_set({"SLURM_STEP_NUM_TASKS"}) : std::nullopt;
}

/// Starting MPI takes a good part of a second, so it needs a launcher's word or the user's. One
/// task is no job.
inline bool is_launched_as_rank() {
  if (const auto chosen = first_set({"VYRE_MPI"})) return chosen != "0";
  if (const auto tasks = launched_tasks()) return tasks != "1";
  const auto rank = first_set({"PMIX_RANK", "PMI_RANK"});
  // With MPI, only it can tell whether there are others. Without, the others object.
  return rank && (has_mpi() || rank != "0");
}

/// Open MPI puts a terminal of its own between a process and wherever its output goes.
inline bool is_behind_launchers_terminal() {
  return first_set({"OMPI_COMM_WORLD_SIZE"}).has_value();
}

/// Rank 0 reports any rank's error, and returns the job's status.
exit_status run_as_rank(std::span<const char* const> arguments, output& out, console& messages);

}  // namespace vyre::cli
