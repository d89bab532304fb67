// The `vyre` command, a thin layer over the library. docs/cli.md is its manual.
#include <exception>
#include <span>
#include <string>
#include <variant>

#include "invocation.hpp"
#include "mpi/launch.hpp"

namespace vyre::cli {
namespace {

/// --help and --version need no job, and so work where MPI would not start.
bool asks_only_for_text(std::span<const char* const> arguments) {
  try {
    return std::holds_alternative<std::string>(parse_command_line(arguments).request);
  } catch (const std::exception&) {
    return false;  // One rank will say why.
  }
}

exit_status run(std::span<const char* const> arguments) {
  console messages;
  try {
    output out{messages};
    if (is_launched_as_rank() && !asks_only_for_text(arguments))
      return run_as_rank(arguments, out, messages);
    if (is_behind_launchers_terminal()) out.assume_no_terminal();
    invocation asked = parse_command_line(arguments);
    asked.options.owns_process = true;
    return carry_out(asked, out, messages);
  } catch (const std::exception&) {
    return report_failure(std::current_exception(), messages);
  }
}

}  // namespace
}  // namespace vyre::cli

int main(int argc, char** argv) {
  return static_cast<int>(vyre::cli::run({argv + (argc > 0 ? 1 : 0), argv + argc}));
}
