// Stands for this folder in a build without MPI, where each rank would print the whole answer.
#include <vyre/core/error.hpp>

#include "mpi/launch.hpp"

namespace vyre::cli {

exit_status run_as_rank(std::span<const char* const> /*arguments*/, output& /*out*/,
                        console& /*messages*/) {
  throw error{errc::unsupported, "", "this vyre was started as a rank, but built without MPI",
              "build it where MPI is installed, or set VYRE_MPI=0 to run separate copies"};
}

}  // namespace vyre::cli
