#include "world.hpp"

#include <gtest/gtest.h>
#include <string>

#include <vyre/mpi/together.hpp>

namespace vyre::test {
namespace {

std::uint64_t bytes_sent = 0;

class mpi_environment : public ::testing::Environment {
  void SetUp() override {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  }
  void TearDown() override { MPI_Finalize(); }
};

[[maybe_unused]] const auto* const environment =
    ::testing::AddGlobalTestEnvironment(new mpi_environment);

}  // namespace

void on_each_group(const std::function<void(const group&)>& body) {
  const mpi::detail::peers world{MPI_COMM_WORLD};
  const int rank = world.size() - 1 - world.rank();
  for (int size = 1; size <= world.size(); ++size) {
    world.meet();  // It sleeps, where MPI's own calls would spin.
    MPI_Comm communicator = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < size ? 0 : MPI_UNDEFINED, rank, &communicator);
    if (communicator == MPI_COMM_NULL) continue;
    SCOPED_TRACE("rank " + std::to_string(rank) + " of " + std::to_string(size));
    body({communicator, rank, size});
    MPI_Comm_free(&communicator);
  }
}

std::uint64_t bytes_exchanged(const group& ranks, const std::function<void()>& call) {
  const std::uint64_t before = bytes_sent;
  call();
  std::uint64_t bytes = bytes_sent - before;
  MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_UINT64_T, MPI_SUM, ranks.communicator);
  return bytes;
}

}  // namespace vyre::test

// MPI's profiling interface lets a program put its own function in front.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int MPI_Alltoallv(const void* from, const int* sent, const int* from_places,
                             MPI_Datatype from_type, void* into, const int* received,
                             const int* into_places, MPI_Datatype into_type,
                             MPI_Comm communicator) {
  const vyre::mpi::detail::peers ranks{communicator};
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (rank != ranks.rank()) vyre::test::bytes_sent += sent[rank];
  }
  return PMPI_Alltoallv(from, sent, from_places, from_type, into, received, into_places, into_type,
                        communicator);
}
