// Reads the arguments. Its source file is the only one that includes CLI11, which is slow to
// compile: a subcommand sees a plain struct.
#pragma once

#include <functional>
#include <span>

#include "common_options.hpp"
#include "console.hpp"
#include "output.hpp"

namespace vyre::cli {

/// A subcommand bound to its options, or the printing of --help or --version.
using command = std::function<exit_status(output&, console&)>;

/// `arguments` leave out the program's name. Throws errc::invalid_argument on bad usage.
command parse_command_line(std::span<const char* const> arguments);

}  // namespace vyre::cli
