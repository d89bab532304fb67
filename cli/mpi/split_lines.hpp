// The format `lines` for a file that was scanned in ranges, which cut through its lines.
#pragma once

#include <string>
#include <vector>

#include <vyre/mpi/file_range.hpp>
#include <vyre/scan/match.hpp>

#include "mpi/roles.hpp"
#include "output.hpp"

namespace vyre::cli {

/// Collective. A rank prints the lines that begin in its range, however far they run.
void print_split_lines(const peers& ranks, const std::string& path, const mpi::file_range& range,
                       std::vector<scan::match> matches, output& out);

}  // namespace vyre::cli
