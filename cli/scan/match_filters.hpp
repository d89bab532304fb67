// Writers that pass on only some of a scanner's ends to the next, where it would take more than an
// automaton to leave the others out.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <vyre/scan/detail/tables/rule_properties.hpp>

#include "scan/match_writer.hpp"

namespace vyre::cli {

/// Passes on only each line's first match of the `ids`, which ascend, and all others.
std::unique_ptr<match_writer> keep_first_in_line(std::span<const std::uint32_t> ids,
                                                 std::unique_ptr<match_writer> next);

/// Leaves Perl's matches, by dropping each that overlaps the one kept before it. `lengths` are by
/// id, and the ids that have none are all passed on.
std::unique_ptr<match_writer> keep_apart(std::span<const scan::detail::match_length> lengths,
                                         std::unique_ptr<match_writer> next);

}  // namespace vyre::cli
