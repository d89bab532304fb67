// What the ranks do for each subcommand that is divided among them.
#pragma once

#include <vyre/mpi/detail/peers.hpp>

#include "invocation.hpp"

namespace vyre::cli {

using mpi::detail::peers;

/// For every rank.
exit_status scan_on_ranks(const peers& ranks, const scan_request& request,
                          const common_options& options, output& out, console& messages);

// For the ranks but 0, which runs the usual subcommand. They make its calls with empty hands.
void follow_reach(const reach_request& request, const common_options& options);
void follow_induce(const common_options& options);

}  // namespace vyre::cli
