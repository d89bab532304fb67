// The options and help of `vyre datalog`.
#include "options/declare.hpp"
#include "options/values.hpp"

namespace vyre::cli {

void add_datalog_options(CLI::App& app, datalog_request& request) {
  add_text(app, "PROGRAM", request.program, "", "A .dl file, or - for standard input");
  add_text(app, "-F,--fact-dir", request.fact_folder, "DIR",
           "Where each NAME.facts is, compressed or not (default: .)")
      ->take_last();
  add_text(app, "-D,--output-dir", request.output_folder, "DIR",
           "Where each NAME.csv goes, or - for standard output (default: .)")
      ->take_last();
  app.add_flag("--no-output", request.no_output, "Write no files; .printsize still prints");
  app.add_flag("--explain", request.explain, "Print each stratum's joins and indexes as it begins");
  app.footer(
      R"(Facts and results have a row in each line, with tabs between the fields and no header.
Results are sorted. .printsize prints NAME COUNT, and --stats the time of each rule.

Example: vyre datalog points_to.dl -F facts -D results)");
}

}  // namespace vyre::cli
