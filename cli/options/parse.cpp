// Puts the subcommands' options together, and reads the arguments by them.
#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "options/declare.hpp"
#include "options/values.hpp"

namespace vyre::cli {
namespace {

/// Such as `vyre egraph close`.
std::string name_so_far(const CLI::App& app) {
  std::string name = app.get_name();
  for (auto chosen = app.get_subcommands(); !chosen.empty();
       chosen = chosen[0]->get_subcommands()) {
    name += ' ' + chosen[0]->get_name();
  }
  return name;
}

}  // namespace

invocation parse_command_line(std::span<const char* const> arguments) {
  CLI::App app{"Symbolic, irregular work on GPUs", "vyre"};
  app.require_subcommand(0, 1);
  common_options options;
  add_common_options(app, options);

  // Declaring every subcommand's options would take a tenth of the time of a small scan.
  const auto add = [&](const char* name, const char* help, const auto& declare) -> CLI::App& {
    CLI::App& subcommand = *app.add_subcommand(name, help);
    if (std::ranges::find(arguments, std::string_view{name}) == arguments.end()) return subcommand;
    declare(subcommand);
    add_common_options(subcommand, options);
    return subcommand;
  };
  scan_request scan;
  const CLI::App& scan_app = add("scan", "Find the matches of many regexes in files",
                                 [&](CLI::App& own) { add_scan_options(own, scan); });
  reach_request reach;
  const CLI::App& reach_app = add("reach", "Find what some nodes of a graph can reach",
                                  [&](CLI::App& own) { add_reach_options(own, reach); });
  datalog_request datalog;
  const CLI::App& datalog_app = add("datalog", "Run a Datalog program in Soufflé's language",
                                    [&](CLI::App& own) { add_datalog_options(own, datalog); });
  egraph_request egraph;
  const CLI::App& egraph_app =
      add("egraph", "Close, saturate or extract from an e-graph",
          [&](CLI::App& own) { add_egraph_actions(own, egraph, options); });
  induce_request induce;
  const CLI::App& induce_app = add("induce", "Score every two-atom rule on examples",
                                   [&](CLI::App& own) { add_induce_options(own, induce); });
  mine_request mine;
  const CLI::App& mine_app = add("mine", "Find the rules that hold in a knowledge graph",
                                 [&](CLI::App& own) { add_mine_options(own, mine); });

  try {
    app.parse(mark_verbatim(arguments));
  } catch (const CLI::CallForHelp&) {
    return {options, app.help()};
  } catch (const CLI::CallForVersion& version) {
    return {options, fmt::format("{}\n", version.what())};
  } catch (const CLI::ParseError& failure) {
    std::string cause = failure.what();
    std::erase(cause, verbatim_mark);
    throw error{errc::invalid_argument, "", cause, fmt::format("see {} --help", name_so_far(app))};
  }
  if (scan_app.parsed()) return {options, scan};
  if (reach_app.parsed()) return {options, reach};
  if (datalog_app.parsed()) return {options, datalog};
  if (!egraph_app.get_subcommands().empty()) return {options, egraph};
  if (induce_app.parsed()) return {options, induce};
  if (mine_app.parsed()) return {options, mine};
  throw error{errc::invalid_argument, "", "no subcommand was given",
              fmt::format("see {} --help", name_so_far(app))};
}

}  // namespace vyre::cli
