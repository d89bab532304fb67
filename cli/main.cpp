// The `vyre` command, a thin layer over the library. docs/cli.md is its manual.
#include <exception>
#include <span>

#include "invocation.hpp"
#include "mpi/launch.hpp"

namespace vyre::cli {
namespace {

exit_status run(std::span<const char* const> arguments) {
  console messages;
  try {
    output out{messages};
    if (is_launched_as_rank()) return run_as_rank(arguments, out, messages);
    return carry_out(parse_command_line(arguments), out, messages);
  } catch (const std::exception&) {
    return report_failure(std::current_exception(), messages);
  }
}

}  // namespace
}  // namespace vyre::cli

int main(int argc, char** argv) {
  return static_cast<int>(vyre::cli::run({argv + (argc > 0 ? 1 : 0), argv + argc}));
}
