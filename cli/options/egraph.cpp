// The actions, options and help of `vyre egraph`.
#include <charconv>
#include <cstdint>
#include <limits>
#include <string>

#include "options/declare.hpp"
#include "options/values.hpp"

namespace vyre::cli {
namespace {

constexpr std::uint64_t none = 0;
constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();

void add_extract_options(CLI::App& app, egraph_request& request) {
  app.add_flag("--best", request.print_best, "Also print best COST TERM for each root");
  app.add_flag("--dag", request.dag, "Lower dag_cost, which pays once for a shared subterm");
  add_number(app, "--seed", request.seed, "The seed of --dag's search (default: 0)", none, most);
  add_number(app, "--steps", request.steps, "The length of that search (default: by the e-graph)",
             std::uint64_t{1}, most);
}

void add_saturate_options(CLI::App& app, egraph_request& request) {
  const auto set_time_limit = [&request](const std::string& text) {
    double seconds = -1;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, seconds).ptr != end || !(seconds >= 0)) {
      throw error{errc::invalid_argument, "--time-limit",
                  fmt::format("'{}' is not a time", unmarked(text)),
                  "give a number of seconds, such as 10 or 0.5"};
    }
    request.time_limit = seconds;
  };
  add_text(app, "--rewrites", request.rewrites, "FILE",
           "Lines NAME: LEFT => RIGHT, or with <=>, then any `if GUARD...`; @fold OP MEANING, "
           "@cost OP N, @prune");
  add_text(app, "--terms", request.terms, "FILE",
           "One term a line, such as (+ x (* 2 y)); a goal TERM = TERM; or @union TERM TERM");
  add_text(app, "--graph", request.graph, "FILE",
           "Go on from this e-graph, and add any terms to it");
  app.add_flag("--explain", request.explain, "Also print step RULE TERM for each step of a proof");
  add_number(app, "--iterations", request.iterations, "The most iterations", none, most);
  add_number(app, "--node-limit", request.node_limit, "Stop at this many nodes", none, most);
  app.add_option_function<std::string>("--time-limit", set_time_limit, "Stop after S seconds")
      ->type_name("S")
      ->take_last();
  app.add_flag("--backoff", request.backoff, "Ban a rewrite for a while if it matches too often");
  add_number(app, "--match-limit", request.match_limit,
             "Back off past this many matches (default: 1000)", none, most);
  add_number(app, "--ban-length", request.ban_length,
             "Back off for this many iterations (default: 5)", none, most);
}

}  // namespace

void add_egraph_actions(CLI::App& app, egraph_request& request, common_options& options) {
  const auto add_action = [&](egraph_action action, const char* name, const char* help,
                              const char* prints) -> CLI::App& {
    CLI::App& added = *app.add_subcommand(name, help);
    added.callback([&request, action] { request.action = action; });
    added.footer(fmt::format("Prints these lines, with tabs between the columns:\n  {}", prints));
    if (action == egraph_action::saturate) {
      add_saturate_options(added, request);
    } else {
      add_text(added, "GRAPH", request.graph, "", "egraph-serialize JSON, or - for standard input");
    }
    add_text(added, "-o,--output", request.destination, "OUT",
             "Write the result as JSON, or for Graphviz as OUT.dot; add .gz, .xz, .bz2 or .zst to "
             "compress it")
        ->take_last();
    add_common_options(added, options);
    return added;
  };
  app.require_subcommand(0, 1);
  add_action(egraph_action::close, "close", "Merge the congruent classes of an e-graph",
             "classes N, nodes N");
  add_extract_options(
      add_action(egraph_action::extract, "extract", "Find the cheapest terms of an e-graph's roots",
                 "tree_cost X, dag_cost X"),
      request);
  add_action(egraph_action::saturate, "saturate", "Rewrite terms until nothing changes",
             "stop REASON, iterations N, classes N, nodes N, best COST TERM for each term,\n  and "
             "goal proved|unproved TEXT for each goal. The status is 1 if one is unproved");
}

}  // namespace vyre::cli
