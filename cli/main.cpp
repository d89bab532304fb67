// The `vyre` command, a thin layer over the library. docs/cli.md is its manual.
#include <exception>
#include <new>
#include <span>

#include "command_line.hpp"
#include "common_options.hpp"
#include "console.hpp"
#include "output.hpp"

namespace vyre::cli {
namespace {

exit_status run(std::span<const char* const> arguments) {
  console messages;
  try {
    output out{messages};
    const exit_status status = parse_command_line(arguments)(out, messages);
    out.flush();
    return status;
  } catch (const output_closed&) {
    return exit_status::failure;
  } catch (const std::bad_alloc&) {
    messages.print_line("vyre: the host is out of memory. Fix: free some, or use smaller inputs.");
  } catch (const std::exception& failure) {
    messages.print_error(failure);
  }
  return exit_status::failure;
}

}  // namespace
}  // namespace vyre::cli

int main(int argc, char** argv) {
  return static_cast<int>(vyre::cli::run({argv + (argc > 0 ? 1 : 0), argv + argc}));
}
