#include "scan/command.hpp"

#include <unistd.h>
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <system_error>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/file_source.hpp>

#include "scan/job.hpp"

namespace vyre::cli {
namespace {

void check_match_options(const scan_request& request) {
  const auto refuse = [](std::string_view cause, std::string_view remedy) {
    throw error{errc::invalid_argument, "scan", cause, remedy};
  };
  if (request.with_groups && request.format != scan_format::jsonl) {
    refuse("--groups adds to the format jsonl",
           "add --format jsonl, or use --format groups for the groups' offsets");
  }
  if ((request.only_matching || request.replacement || request.passthru) &&
      request.format != scan_format::lines) {
    refuse("-o, --replace and --passthru print text, which this format does not",
           "leave out those or --format");
  }
  const line_selection& selection = request.selection;
  const bool adds_lines = selection.invert || selection.has_context();
  if (request.passthru && (request.only_matching || adds_lines || selection.most != unlimited)) {
    refuse("--passthru prints the whole input, and -o, -v, -m, -A, -B and -C choose parts of it",
           "leave out those or --passthru");
  }
  if (request.only_matching && adds_lines) {
    refuse("-o prints only matches, and -v, -A, -B and -C print lines that have none",
           "leave out those or -o");
  }
}

}  // namespace

void check_scan_request(const scan_request& request) {
  if (request.sources.empty()) {
    throw error{errc::invalid_argument, "scan", "there are no rules",
                "give a pattern with -e REGEX, or a rules file with -f RULES"};
  }
  if (request.tune && (request.choices.engine != scan::engine::automatic ||
                       request.choices.filter != scan::filter::automatic)) {
    throw error{errc::invalid_argument, "scan",
                "--tune chooses the plan, which --engine or --filter forces",
                "leave out one or the other"};
  }
  if (request.by_line && request.multiline) {
    throw error{errc::invalid_argument, "scan",
                "--lines makes each line a subject, and -U makes the input one block",
                "leave out one or the other"};
  }
  check_match_options(request);
  const line_selection& selection = request.selection;
  if (((selection.invert || selection.most != unlimited) && !request.tells_lines()) ||
      (selection.has_context() && request.format != scan_format::lines)) {
    throw error{errc::invalid_argument, "scan",
                "-v, -m, -A, -B and -C select lines, which this format does not print",
                "leave out those or --format"};
  }
}

/// With no PATH, a pipe or a redirected file is read, as by grep. Waiting on a terminal would only
/// look like a hang.
std::vector<std::string> scan_operands(const scan_request& request) {
  using io::detail::standard_input;
  std::vector<std::string> operands = request.paths;
  std::error_code unknown;
  if (operands.empty() && request.recursive &&
      std::filesystem::is_character_file("/dev/stdin", unknown)) {
    operands.emplace_back(".");
  } else if (operands.empty()) {
    if (isatty(STDIN_FILENO) != 0) {
      throw error{errc::invalid_argument, "scan", "there is nothing to scan",
                  "name files or folders, or - for standard input"};
    }
    operands.emplace_back(standard_input);
  }
  const auto gives_rules = [](const rule_source& source) {
    return source.is_file && source.text == standard_input;
  };
  if (std::ranges::any_of(request.sources, gives_rules) &&
      std::ranges::count(operands, standard_input) != 0) {
    throw error{errc::invalid_argument, "scan", "the rules and the text are both on standard input",
                "put one of them in a file"};
  }
  return operands;
}

exit_status run_scan(const scan_request& request, const common_options& options, output& out,
                     console& messages) {
  check_scan_request(request);
  const bool reads_input = request.tune || !request.explain;
  input_listing listing{reads_input ? scan_operands(request) : std::vector<std::string>{},
                        request.walk};
  scan_job job{request, options, out, messages};
  job.list(listing);
  if (request.tune) job.tune();
  if (!request.explain) job.scan_each(job.inputs());
  const exit_status status = request.explain ? job.explain() : job.finish();
  out.flush();
  if (options.stats) job.print_stats();
  // Tidying up would wait for a GPU that is still starting, and free what the system is about to.
  if (options.owns_process && options.backend == backend_choice::automatic) {
    messages.set_activity("");
    std::_Exit(static_cast<int>(status));
  }
  return status;
}

}  // namespace vyre::cli
