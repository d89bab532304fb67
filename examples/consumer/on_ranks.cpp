// Finds one match that begins on the first rank and ends on the last.
#include <mpi.h>
#include <string>
#include <string_view>

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/mpi.hpp>

int main() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  std::string own_text = rank == 0 ? "ERROR: waiting, " : "still waiting, ";
  if (rank + 1 == ranks) own_text += "timeout";

  const vyre::cpu_backend cpu;
  vyre::scan::scanner scanner{cpu, vyre::scan::compile({{1, "ERROR.*timeout"}})};
  const auto counts =
      vyre::mpi::range_scanner{MPI_COMM_WORLD, scanner}.count_by_id(std::string_view{own_text});
  MPI_Finalize();
  return counts[0] == 1 ? 0 : 1;
}
