// A rank's place among those that share its machine, by which it can take a GPU.
#pragma once

#include <mpi.h>

#include <vyre/mpi/detail/peers.hpp>

namespace vyre::mpi {

struct node_place {
  int index = 0;  ///< From 0, in the order of the communicator.
  int ranks = 1;
};

/// Collective.
[[nodiscard]] inline node_place place_on_node(MPI_Comm communicator) {
  detail::peers{communicator}.meet();
  MPI_Comm node = MPI_COMM_NULL;
  detail::check(MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  const detail::peers neighbours{node};
  detail::check(MPI_Comm_free(&node));
  return {neighbours.rank(), neighbours.size()};
}

}  // namespace vyre::mpi
