// `vyre egraph`: what it takes from the command line, and its entry point.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common_options.hpp"
#include "console.hpp"
#include "output.hpp"

namespace vyre::cli {

enum class egraph_action : std::uint8_t { close, extract, saturate };

struct egraph_request {
  egraph_action action = egraph_action::close;
  std::optional<std::string> graph;
  std::optional<std::string> destination;
  bool print_best = false;
  bool dag = false;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> steps;

  std::optional<std::string> rewrites;
  std::optional<std::string> terms;
  bool explain = false;
  std::optional<std::uint64_t> iterations;
  std::optional<std::uint64_t> node_limit;
  std::optional<double> time_limit;
  bool backoff = false;
  std::optional<std::uint64_t> match_limit;
  std::optional<std::uint64_t> ban_length;
};

exit_status run_egraph(const egraph_request& request, const common_options& options, output& out,
                       console& messages);

}  // namespace vyre::cli
