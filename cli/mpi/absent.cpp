// Stands for this folder in a build without MPI, where each rank would print the whole answer.
#include <vyre/core/error.hpp>

#include "mpi/divided.hpp"
#include "mpi/launch.hpp"

namespace vyre::cli {

bool has_mpi() {
  return false;
}

// Never called, since no job has a second rank.
std::unique_ptr<reach_searcher> make_divided_searcher(const any_backend& /*backend*/) {
  return nullptr;
}

std::unique_ptr<inducer> make_divided_inducer(const any_backend& /*backend*/) {
  return nullptr;
}

exit_status run_as_rank(std::span<const char* const> /*arguments*/, output& /*out*/,
                        console& /*messages*/) {
  throw error{errc::unsupported, "", "this vyre was started as a rank, but built without MPI",
              "build it where MPI is installed, or set VYRE_MPI=0 to run separate copies"};
}

}  // namespace vyre::cli
