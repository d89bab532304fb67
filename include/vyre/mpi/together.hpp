// Lets the caller's own steps fail as vyre's do: on every rank or on none.
#pragma once

#include <mpi.h>
#include <type_traits>

#include <vyre/mpi/detail/peers.hpp>

namespace vyre::mpi {

/// Calls `work()` on each rank, and returns its result once all have one. If it throws on any rank,
/// every rank throws the same `vyre::error`, with the message of the lowest that failed. `work` may
/// make vyre's collective calls on this communicator, but none of its own.
template <class Work>
std::invoke_result_t<Work&> together(MPI_Comm communicator, Work&& work) {
  return detail::peers{communicator}.guard(work);
}

}  // namespace vyre::mpi
