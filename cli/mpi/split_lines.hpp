// The lines of a file whose ranges, one for each rank, cut through them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <vyre/mpi/file_range.hpp>
#include <vyre/scan/match.hpp>

#include "mpi/roles.hpp"
#include "scan/match_writer.hpp"

namespace vyre::cli {

/// The lines that begin in one rank's range, however far they run.
struct line_share {
  text_origin first;  ///< It is at `end` if there are none.
  std::uint64_t end;
  int owner_of_head = -1;  ///< The rank that has the line in which this one's range begins.
};

/// Collective. Unless the lines are to be `numbered`, it reads only up to the first of them.
line_share share_lines(const peers& ranks, const std::string& path, const mpi::file_range& range,
                       bool numbered);

/// Collective. Gives `writer` this rank's lines, with the `matches` that any rank found in them.
void write_split_lines(const peers& ranks, const std::string& path, const line_share& lines,
                       std::vector<scan::match> matches, match_writer& writer);

}  // namespace vyre::cli
