#include "reach/command.hpp"

#include <fmt/format.h>
#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/graph/path_query.hpp>
#include <vyre/io/read_graph.hpp>

#include "file_errors.hpp"
#include "host_memory.hpp"
#include "memory_errors.hpp"
#include "progress.hpp"
#include "reach/kind_choice.hpp"
#include "reach/results.hpp"
#include "reach/searcher.hpp"
#include "reach/used_nodes.hpp"
#include "stats.hpp"

namespace vyre::cli {
namespace {

/// Refuses what it can before a large file is read.
void check_reach_request(const reach_request& request) {
  const auto refuse = [](std::string_view cause, std::string_view remedy) {
    throw error{errc::invalid_argument, "reach", cause, remedy};
  };
  if (!request.graph) refuse("there is no GRAPH", "name a file, or - for standard input");
  if (request.from.empty()) refuse("there is no node to start from", "give --from NODE");
  if (request.path && !request.kinds.empty()) {
    refuse("--kinds and --path both choose the edges", "leave out one; A,B is the path (A|B)*");
  }
  if (request.to && request.format == reach_format::summary) {
    refuse("--to prints a path, not a summary", "leave out --to or --format");
  }
  if (request.path) static_cast<void>(graph::kinds_in_path(*request.path));
}

io::edge_list read_reach_graph(const reach_request& request, console& messages) {
  const std::string& path = *request.graph;
  io::edge_list file = with_file_errors(
      path, [&] { return io::read_graph(path, request.table, max_input_bytes()); });
  for (const std::string& warning : file.warnings) messages.print_line(warning);
  return file;
}

class reach_job {
 public:
  reach_job(const reach_request& request, const common_options& options, console& messages)
      : request_{&request},
        messages_{&messages},
        backend_{options.open()},
        searcher_{make_searcher(backend_, options.ranks)} {
    progress_.begin_reading(*request.graph);
    file_ = read_reach_graph(request, messages);
    size_ = fmt::format("graph: nodes {}, edges {}, kinds {}", file_.nodes, file_.sources.size(),
                        file_.kind_names.size());
  }

  exit_status answer(output& out) {
    reach_question question;
    for (const std::string& name : request_->from) {
      question.sources.push_back(file_.node_named(name, "--from"));
    }
    // The target goes with the sources while they are renumbered.
    if (request_->to) question.sources.push_back(file_.node_named(*request_->to, "--to"));
    drop_unused_nodes(file_, question.sources);
    const graph::node_id target = request_->to ? question.sources.back() : graph::no_node;
    question.sources.resize(request_->from.size());
    const kind_choice kinds{*request_, file_};
    question.query = kinds.query();
    question.max_depth = request_->max_depth.value_or(graph::unreached);
    build(kinds);

    progress_.begin("search", "searching");
    if (request_->to) {
      const auto path = searcher_->find_path(question, target);
      progress_.begin("write", "");
      if (path) print_path(out, file_, kinds, *path);
      return path ? exit_status::success : exit_status::nothing_found;
    }
    const bool summarise = request_->format == reach_format::summary;
    std::vector<std::uint32_t> depths;
    const graph::search_summary summary =
        searcher_->search(question, summarise ? nullptr : &depths);
    progress_.begin("write", "");
    if (summarise) {
      print_summary(out, summary);
    } else {
      print_depths(out, file_, depths, summary);
    }
    return exit_status::success;
  }

  void print_stats() {
    const backend_report backend = report_on(backend_);
    print_statistics(*messages_, {describe_backend(backend), size_, plan_}, progress_.clock(),
                     backend);
  }

 private:
  void build(const kind_choice& kinds) {
    progress_.begin("build", "building the graph");
    const host_graph chosen = kinds.chosen_edges();
    searcher_->build(chosen);
    plan_ = fmt::format("plan: edges {}, {}", chosen.sources.size(),
                        chosen.needs_reverse ? "forward and reverse" : "forward");
    if (const graph::path_query* query = kinds.query()) {
      plan_ += fmt::format(", path positions {}", query->automaton().positions.size());
    }
  }

  const reach_request* request_;
  console* messages_;
  progress progress_{*messages_};
  any_backend backend_;
  std::unique_ptr<reach_searcher> searcher_;
  io::edge_list file_;
  std::string size_;
  std::string plan_;
};

}  // namespace

exit_status run_reach(reach_request request, const common_options& options, output& out,
                      console& messages) {
  // --from takes every word up to the next option, and so a GRAPH that follows it.
  if (!request.graph && request.from.size() > 1) {
    request.graph = std::move(request.from.back());
    request.from.pop_back();
  }
  request.table.two_threads = options.threads != 1;
  check_reach_request(request);
  reach_job job{request, options, messages};
  try {
    const exit_status status = job.answer(out);
    out.flush();
    if (options.stats) job.print_stats();
    return status;
  } catch (const error& failure) {
    if (!is_lack_of_memory(failure)) throw;
    throw restated(failure, *request.graph,
                   "raise --memory-limit, use another --backend, or follow fewer kinds");
  }
}

}  // namespace vyre::cli
