// Puts the subcommands' options together, and reads the arguments by them.
#include <span>
#include <string>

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

  scan_request scan;
  CLI::App& scan_app = *app.add_subcommand("scan", "Find the matches of many regexes in files");
  add_scan_options(scan_app, scan);
  add_common_options(scan_app, options);

  reach_request reach;
  CLI::App& reach_app = *app.add_subcommand("reach", "Find what some nodes of a graph can reach");
  add_reach_options(reach_app, reach);
  add_common_options(reach_app, options);

  egraph_request egraph;
  CLI::App& egraph_app =
      *app.add_subcommand("egraph", "Close, saturate or extract from an e-graph");
  add_egraph_actions(egraph_app, egraph, options);
  add_common_options(egraph_app, options);

  induce_request induce;
  CLI::App& induce_app = *app.add_subcommand("induce", "Score every two-atom rule on examples");
  add_induce_options(induce_app, induce);
  add_common_options(induce_app, options);

  mine_request mine;
  CLI::App& mine_app = *app.add_subcommand("mine", "Find the rules that hold in a knowledge graph");
  add_mine_options(mine_app, mine);
  add_common_options(mine_app, options);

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
  if (!egraph_app.get_subcommands().empty()) return {options, egraph};
  if (induce_app.parsed()) return {options, induce};
  if (mine_app.parsed()) return {options, mine};
  throw error{errc::invalid_argument, "", "no subcommand was given",
              fmt::format("see {} --help", name_so_far(app))};
}

}  // namespace vyre::cli
