// The formats that put Perl's matches in their lines: -o, and the selected lines under --replace.
// As in `lines`, a match lies in the line that holds its last byte.
#pragma once

#include <cstdint>
#include <memory>

#include "scan/perl/block_writers.hpp"
#include "scan/request.hpp"

namespace vyre::cli {

/// `PATH:LINE:ID:TEXT` for each match that is not empty, in the first `most` lines that have any.
std::unique_ptr<block_writer> make_only_matching_writer(const block_writer_setting& setting,
                                                        std::uint64_t most);

/// What `make_line_printer` prints, with the matches replaced.
std::unique_ptr<block_writer> make_replaced_lines_writer(const block_writer_setting& setting,
                                                         const line_selection& selection,
                                                         bool& follows_group);

}  // namespace vyre::cli
