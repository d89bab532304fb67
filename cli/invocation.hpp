// What the arguments ask for, as plain structs, and the carrying out of that in one process.
#pragma once

#include <exception>
#include <span>
#include <string>
#include <variant>

#include "common_options.hpp"
#include "console.hpp"
#include "datalog/command.hpp"
#include "egraph/command.hpp"
#include "induce/command.hpp"
#include "output.hpp"
#include "reach/command.hpp"
#include "scan/command.hpp"

namespace vyre::cli {

struct invocation {
  common_options options;
  /// A string is the text of --help or --version.
  std::variant<std::string, scan_request, reach_request, datalog_request, egraph_request,
               induce_request, mine_request>
      request;
};

/// `arguments` leave out the program's name. Throws errc::invalid_argument on bad usage.
invocation parse_command_line(std::span<const char* const> arguments);

/// Flushes `out`.
exit_status carry_out(const invocation& asked, output& out, console& messages);

exit_status report_failure(const std::exception_ptr& failure, console& messages);

}  // namespace vyre::cli
