// Scanning, reachability and rule scoring over the ranks of a communicator, on any backend.
// docs/mpi.md is the manual.
#pragma once

#include <vyre/mpi/file_range.hpp>
#include <vyre/mpi/node_place.hpp>
#include <vyre/mpi/partitioned_graph.hpp>
#include <vyre/mpi/range_scanner.hpp>
#include <vyre/mpi/score.hpp>
#include <vyre/mpi/together.hpp>
