// Runs a test's body on communicators of every size, and counts what crosses between ranks. A body
// uses EXPECT and never ASSERT, since a rank that left early would strand the others.
#pragma once

#include <mpi.h>
#include <cstdint>
#include <functional>

namespace vyre::test {

struct group {
  MPI_Comm communicator;
  int rank;
  int size;
};

/// The world's last rank, its last two, and so on, each in the reverse of the world's order.
void on_each_group(const std::function<void(const group&)>& body);

/// Collective: the bytes that `call` sends to other ranks by MPI_Alltoallv, summed over the ranks.
std::uint64_t bytes_exchanged(const group& ranks, const std::function<void()>& call);

}  // namespace vyre::test
