// `vyre datalog`: what it takes from the command line, and its entry point.
#pragma once

#include <optional>
#include <string>

#include "common_options.hpp"
#include "console.hpp"
#include "output.hpp"

namespace vyre::cli {

struct datalog_request {
  std::optional<std::string> program;
  std::string fact_folder = ".";
  std::string output_folder = ".";
  bool no_output = false;
  bool explain = false;
};

exit_status run_datalog(const datalog_request& request, const common_options& options, output& out,
                        console& messages);

}  // namespace vyre::cli
