// The options and help of `vyre scan`.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "options/declare.hpp"
#include "options/values.hpp"

namespace vyre::cli {
namespace {

void add_rule_options(CLI::App& app, scan_request& request) {
  // Triggered one by one, because the order of -e and -f among each other decides the ids.
  const auto add_source = [&](const char* names, bool is_file, const char* help) {
    const auto add = [&request, is_file](const std::string& text) {
      request.sources.push_back({is_file, unmarked(text)});
    };
    return app.add_option_function<std::string>(names, add, help)->trigger_on_parse();
  };
  add_source("-e,--regexp", false, "A pattern; may be repeated")->type_name("REGEX");
  add_source("-f,--file", true, "A file of delimited rules or plain patterns; may be repeated")
      ->type_name("RULES");
  io::rule_options& syntax = request.syntax;
  add_choice(app, "--rules-format", syntax.format, "What the lines of a rules file are",
             {{"auto", io::rules_format::automatic},
              {"plain", io::rules_format::plain},
              {"delimited", io::rules_format::delimited}});
  app.add_flag("-i,--ignore-case", syntax.caseless, "Ignore case in every rule");
  app.add_flag("-F,--fixed-strings", syntax.fixed_strings, "Patterns are text, not regexes");
  const auto add_extent = [&](const char* names, scan::extent extent, const char* help) {
    app.add_flag_callback(
        names, [&syntax, extent] { syntax.extent = std::max(syntax.extent, extent); }, help);
  };
  add_extent("-w,--word-regexp", scan::extent::word, "A match must be whole words");
  add_extent("-x,--line-regexp", scan::extent::line, "A match must be a whole line");
  app.add_flag("--bytes", syntax.bytes, "Plain patterns work on bytes, not Unicode");
  app.add_flag("-U,--multiline", request.multiline, "Plain patterns may match across lines");
  app.add_flag("--lines", request.by_line, "Each line is its own subject, for any rule and format");
  app.add_flag("--skip-unsupported", request.skip_unsupported,
               "List the rules that are refused, and scan with the others");
}

/// Options that override others, whichever comes first.
struct overrides {
  bool counts = false;
  bool quiet = false;
  std::optional<std::uint64_t> context;
  std::int64_t most = -1;

  void apply(scan_request& request) const {
    if (counts && request.summary == summary::none) request.summary = summary::line_count;
    if (quiet) request.summary = summary::nothing;
    line_selection& selection = request.selection;
    if (most >= 0) selection.most = static_cast<std::uint64_t>(most);
    if (!selection.before) selection.before = context;
    if (!selection.after) selection.after = context;
    if (request.summary == summary::none) return;
    request.format = scan_format::lines;
    selection.before = selection.after = std::nullopt;
    request.only_matching = request.with_groups = request.passthru = false;
    request.replacement.reset();
  }
};

void add_output_options(CLI::App& app, scan_request& request) {
  add_choice(app, "--format", request.format, "What to print",
             {{"lines", scan_format::lines},
              {"ends", scan_format::ends},
              {"spans", scan_format::spans},
              {"tokens", scan_format::tokens},
              {"count", scan_format::count},
              {"jsonl", scan_format::jsonl},
              {"rules", scan_format::rules},
              {"matches", scan_format::matches},
              {"groups", scan_format::groups}});
  app.add_flag("-o,--only-matching", request.only_matching, "Print each match instead of its line");
  app.add_flag("--groups", request.with_groups, "In jsonl, print matches with their named groups");
  add_text(app, "--replace", request.replacement, "TEMPLATE",
           "Print this for each match; $1 and ${name} are groups, $0 the match, $$ a dollar")
      ->take_last();
  app.add_flag("--passthru", request.passthru, "Print the whole input, and nothing else");
  const auto given = std::make_shared<overrides>();
  app.final_callback([given, &request] { given->apply(request); });
  line_selection& selection = request.selection;
  app.add_flag("-v,--invert-match", selection.invert, "Select the lines without a match");
  app.add_flag("-c,--count", given->counts, "Print PATH:COUNT of the selected lines");
  const auto add_listing = [&](const char* names, summary wanted, const char* help) {
    app.add_flag_callback(
           names, [&request, wanted] { request.summary = wanted; }, help)
        ->trigger_on_parse();
  };
  add_listing("-l,--files-with-matches", summary::path_if_any,
              "Print each input with a selected line");
  add_listing("-L,--files-without-match", summary::path_if_none, "Print each input with none");
  app.add_flag("-q,--quiet,--silent", given->quiet, "Print nothing, and stop at a selected line");
  add_number(app, "-m,--max-count", given->most, "Stop an input after N selected lines",
             std::int64_t{-1}, std::numeric_limits<std::int64_t>::max());
  const auto add_context = [&](const char* names, std::optional<std::uint64_t>& lines,
                               const char* help) {
    add_number(app, names, lines, help, std::uint64_t{0}, unlimited);
  };
  add_context("-A,--after-context", selection.after, "Also print N lines after each");
  add_context("-B,--before-context", selection.before, "Also print N lines before each");
  add_context("-C,--context", given->context, "Both");
  app.add_flag(
         "-n,-E,-P,-H,-a,--line-number,--extended-regexp,--perl-regexp,"
         "--with-filename,--text")
      ->group("");
}

void add_input_options(CLI::App& app, scan_request& request) {
  walk_options& walk = request.walk;
  const auto add_glob = [&](const char* name, const char* help, const auto& add) {
    app.add_option_function<std::string>(
           name, [add](const std::string& glob) { add(unmarked(glob)); }, help)
        ->type_name("GLOB")
        ->trigger_on_parse();
  };
  add_glob("--include", "Scan only the files whose name fits; may be repeated",
           [&walk](const std::string& glob) { walk.globs.push_back({true, glob}); });
  add_glob("--exclude", "Pass over the files whose name fits; may be repeated",
           [&walk](const std::string& glob) { walk.globs.push_back({false, glob}); });
  add_glob("--exclude-dir", "The same for folders", [&walk](const std::string& glob) {
    walk.excluded_folders.push_back(glob.substr(0, glob.find_last_not_of('/') + 1));
  });
  app.add_flag("-r,--recursive", request.recursive,
               "With no PATH and no pipe, scan the current folder");
  app.add_flag("-R,--follow", walk.follow_links, "Follow links inside folders");
  app.add_flag("--raw", request.raw, "Scan the stored bytes: do not decompress or decode");
  app.add_option("PATH", request.paths, "Files, folders, or - for standard input")
      ->type_name("")
      ->transform(unmarked);
}

void add_plan_options(CLI::App& app, scan_request& request) {
  add_choice(app, "--engine", request.choices.engine, "Force one family of engines",
             {{"auto", scan::engine::automatic},
              {"table", scan::engine::table},
              {"lazy-dfa", scan::engine::lazy_dfa},
              {"bit-parallel", scan::engine::bit_parallel}});
  add_choice(
      app, "--filter", request.choices.filter, "Run rules only where their literals are",
      {{"auto", scan::filter::automatic}, {"on", scan::filter::on}, {"off", scan::filter::off}});
  app.add_flag("--tune", request.tune, "Time other plans on the head of the input; keep the best");
  app.add_flag("--explain", request.explain, "Print the plan instead of scanning");
}

}  // namespace

void add_scan_options(CLI::App& app, scan_request& request) {
  add_rule_options(app, request);
  add_output_options(app, request);
  add_input_options(app, request);
  add_plan_options(app, request);
  app.footer(
      R"(A plain pattern means what it means in ripgrep. A rules file may instead have lines of
ID:/regex/flags, NAME:/regex/flags or /regex/flags, which mean what they mean in Hyperscan.

Formats (columns are separated by tabs):
  lines    PATH:LINE:ID:TEXT for each line and rule with a match that ends in it
  rules    PATH ID for each input and rule with a match; PATH LINE ID under --lines
  matches  START END ID for each match that Perl finds, for each rule on its own
  groups   The same, and then START END for each group, or - - if it took no part
  ends     END ID for each offset at which a rule can end
  spans    START END ID for each such end, with its leftmost start
  tokens   START END ID for each token: the longest match at the leftmost start
  count    ID COUNT of a plain pattern's matches, or of a delimited rule's ends
  jsonl    {"path", "id", "end"} for each end, or with --groups
           {"path", "id", "start", "end", "text", "groups"} for each match
With several inputs, matches, groups, ends, spans and tokens put PATH first.
-o and --replace take Perl's matches too. Of those that overlap, the first is replaced.

gzip, xz, bzip2 and Zstandard are decompressed. grep's -n, -E, -P, -H and -a change nothing.
Exit status: 0 if anything was found, 1 if nothing was, 2 on any error.

Examples: vyre scan -i -e 'error.*timeout' -e 'denied' /var/log
          vyre scan -e '(user|token)=\S+' --replace '$1=***' --passthru app.log)");
}

}  // namespace vyre::cli
