#include "datalog/command.hpp"

#include <fmt/format.h>
#include <vector>

#include <vyre/io/read_datalog.hpp>
#include <vyre/runtime/datalog.hpp>

#include "datalog/results.hpp"
#include "file_errors.hpp"
#include "host_memory.hpp"
#include "memory_errors.hpp"
#include "progress.hpp"
#include "stats.hpp"

namespace vyre::cli {
namespace {

struct fact_file {
  const datalog::declaration* relation;
  std::string path;
  std::string delimiter;
};

/// All are found before any is read.
std::vector<fact_file> find_fact_files(const datalog::program& rules, const std::string& folder) {
  std::vector<fact_file> found;
  for (const datalog::declaration& relation : rules.relations())
    for (const datalog::file_directive& input : relation.inputs)
      found.push_back({&relation, io::find_facts(rules, input, folder), input.delimiter});
  return found;
}

std::vector<std::string> notes_on(const datalog::model& derived) {
  std::vector<std::string> notes;
  notes.reserve(derived.strata.size() + derived.rules.size());
  for (const datalog::stratum_report& each : derived.strata) {
    notes.push_back(fmt::format("stratum {}: {}: rounds {}, rows {}, {:.3f} s", notes.size() + 1,
                                each.relations, each.rounds, each.rows, each.seconds));
  }
  for (const datalog::rule_report& each : derived.rules)
    notes.push_back(
        fmt::format("rule in line {}: {}: {:.3f} s", each.line, each.head, each.seconds));
  return notes;
}

/// What `work()` returns. A lack of memory gets the command's remedy.
template <class Work>
auto within_memory_limit(const std::string& place, Work work) {
  try {
    return work();
  } catch (const error& failure) {
    if (!is_lack_of_memory(failure)) throw;
    throw restated(failure, failure.place().starts_with(place) ? "" : place,
                   "raise --memory-limit, use another --backend, or check that the rules are "
                   "bounded and their atoms share variables");
  }
}

void run_program(const datalog_request& request, const common_options& options, output& out,
                 console& messages) {
  progress steps{messages};
  steps.begin_reading(*request.program);
  const datalog::program rules = io::read_program(*request.program, max_input_bytes());
  const std::vector<fact_file> inputs = find_fact_files(rules, request.fact_folder);
  std::optional<result_files> results;
  if (!request.no_output) results.emplace(rules, request.output_folder);

  steps.begin("start", "");
  const any_backend backend = options.open();
  io::fact_store given{rules};
  for (const fact_file& each : inputs) {
    steps.begin_reading(each.path);
    with_file_errors(each.path, [&] {
      within_memory_limit(each.path, [&] {
        given.read(backend, *each.relation, each.path, each.delimiter, max_input_bytes());
      });
    });
  }

  steps.begin("evaluate", "encoding the facts");
  datalog::options asked{.sizes_only = request.no_output, .time_rules = options.stats};
  asked.on_progress = [&](const datalog::progress& now) {
    messages.set_activity(fmt::format("stratum {} of {}, round {}, {} rows: {}", now.stratum + 1,
                                      now.strata, now.round + 1, now.rows, now.relations));
  };
  if (request.explain) {
    asked.on_plan = [&](std::string_view plan) {
      out.print(plan);
      out.flush();
    };
  }
  const datalog::model derived = within_memory_limit(
      rules.name(), [&] { return datalog::evaluate(backend, rules, given.view(), asked); });

  if (results) results->write(backend, derived, given.symbols(), out, messages, steps);
  steps.begin("write", "");
  for (const datalog::declaration& each : rules.relations())
    if (each.prints_size) out.print(each.name, '\t', derived[each.name].size, '\n');
  out.flush();
  if (derived.relations.empty())
    messages.print_line(
        "vyre: warning: the program has no results, so nothing was evaluated. Fix: add an .output "
        "or a .printsize.");
  if (!options.stats) return;
  const backend_report report = report_on(backend);
  messages.print_line(describe_backend(report));
  print_statistics(messages, notes_on(derived), steps.clock(), report);
}

}  // namespace

exit_status run_datalog(const datalog_request& request, const common_options& options, output& out,
                        console& messages) {
  if (!request.program)
    throw error{errc::invalid_argument, "datalog", "there is no PROGRAM",
                "name a .dl file, or - for standard input"};
  with_file_errors(*request.program, [&] { run_program(request, options, out, messages); });
  return exit_status::success;
}

}  // namespace vyre::cli
