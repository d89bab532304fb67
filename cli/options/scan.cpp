// The options and help of `vyre scan`.
#include <string>

#include "options/declare.hpp"
#include "options/values.hpp"

namespace vyre::cli {

void add_scan_options(CLI::App& app, scan_request& request) {
  // Triggered one by one, because the order of -e and -f among each other decides the ids.
  const auto add_source = [&](const char* names, bool is_file, const char* help) {
    const auto add = [&request, is_file](const std::string& text) {
      request.sources.push_back({is_file, unmarked(text)});
    };
    return app.add_option_function<std::string>(names, add, help)->trigger_on_parse();
  };
  add_source("-e,--regexp", false, "A pattern; may be repeated")->type_name("REGEX");
  add_source("-f,--file", true,
             "A file of ID:/regex/flags lines or plain patterns; may be repeated")
      ->type_name("RULES");
  app.add_flag("-i,--ignore-case", request.caseless, "Ignore case in every rule");
  app.add_flag("-F,--fixed-strings", request.fixed_strings, "Patterns are text, not regexes");
  add_choice(app, "--format", request.format, "What to print",
             {{"lines", scan_format::lines},
              {"ends", scan_format::ends},
              {"spans", scan_format::spans},
              {"tokens", scan_format::tokens},
              {"count", scan_format::count},
              {"jsonl", scan_format::jsonl}});
  add_choice(app, "--engine", request.choices.engine, "Force one family of engines",
             {{"auto", scan::engine::automatic},
              {"table", scan::engine::table},
              {"bit-parallel", scan::engine::bit_parallel}});
  add_choice(
      app, "--filter", request.choices.filter, "Run rules only where their literals are",
      {{"auto", scan::filter::automatic}, {"on", scan::filter::on}, {"off", scan::filter::off}});
  app.add_flag("--tune", request.tune, "Time other plans on the head of the input; keep the best");
  app.add_flag("--explain", request.explain, "Print the plan instead of scanning");
  app.add_option("PATH", request.paths, "Files, folders, or - for standard input")
      ->type_name("")
      ->transform(unmarked);
  app.footer(R"(Formats (columns are separated by tabs):
  lines   PATH:LINE:ID:TEXT for each line and rule with a match that ends in it
  ends    END ID for each match
  spans   START END ID for each match, with its leftmost start
  tokens  START END ID for each leftmost-longest match, none overlapping
  count   ID COUNT for each rule with a match
  jsonl   {"path", "id", "end"} for each match
With several inputs, ends, spans and tokens put PATH first.

Files that end in .zst are decompressed.
Exit status: 0 if anything matched, 1 if nothing did, 2 on any error.

Example: vyre scan -i -e 'error.*timeout' -e 'denied' /var/log)");
}

}  // namespace vyre::cli
