// The options and help of `vyre reach`.
#include <cstdint>
#include <limits>

#include "options/declare.hpp"
#include "options/values.hpp"

namespace vyre::cli {

void add_reach_options(CLI::App& app, reach_request& request) {
  add_text(app, "GRAPH", request.graph, "",
           "An edge list, N-Triples, Matrix Market, or - for standard input");
  app.add_option("--from", request.from, "The nodes to start from")
      ->type_name("NODE")
      ->transform(unmarked);
  app.add_option("--kinds", request.kinds, "Follow only edges of these kinds; may be repeated")
      ->type_name("A,B")
      ->allow_extra_args(false)
      ->transform(unmarked);
  add_text(app, "--path", request.path, "EXPR",
           "Follow only paths that match, such as a*/^b/(c|d)+")
      ->take_last();
  add_number(app, "--max-depth", request.max_depth, "The most edges in a path", 0U,
             std::numeric_limits<std::uint32_t>::max());
  add_text(app, "--to", request.to, "NODE", "Print a shortest path to this node")->take_last();
  add_choice(app, "--format", request.format, "What to print",
             {{"depths", reach_format::depths}, {"summary", reach_format::summary}});
  add_table_options(app, request.table, "from,kind,to", "from,to,kind");
  app.footer(R"(Output (columns are separated by tabs):
  depths   NODE DEPTH for each node reached, nearest first
  summary  the lines reached N, max_depth N and depth_sum N
  --to     FROM TO KIND for each edge of the path, as the file has it

In a path, p/q is p then q, p|q either, ^p backwards, and p* p+ p? repeat.
!p is a step of any other kind, and !(p|^q) one of any but p, or backwards but q.
A name with a space or any of /^&|()*+? is written <name>.
Exit status: 0 on success, 1 if --to finds no path, 2 on any error.

Example: vyre reach flow.tsv --from malloc --path 'assign*/^store' --to free)");
}

}  // namespace vyre::cli
