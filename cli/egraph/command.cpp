#include "egraph/command.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/io/read_egraph.hpp>
#include <vyre/io/read_rewrites.hpp>

#include "egraph/destination.hpp"
#include "egraph/results.hpp"
#include "egraph/warnings.hpp"
#include "file_errors.hpp"
#include "host_memory.hpp"
#include "memory_errors.hpp"
#include "progress.hpp"
#include "stats.hpp"

namespace vyre::cli {
namespace {

using vyre::detail::closure_maps, vyre::detail::extraction_request, vyre::detail::held_egraph,
    vyre::detail::saturation_end;

/// The file that the e-graph comes from. Throws if the request lacks one of its files.
const std::string& input_of(const egraph_request& request) {
  const auto refusal = [](std::string_view cause, std::string_view remedy) {
    return error{errc::invalid_argument, "egraph", cause, remedy};
  };
  if (request.print_best && request.destination == "-") {
    throw refusal("--best and -o - both print to standard output", "give -o a file");
  }
  if (request.explain && request.destination == "-") {
    throw refusal("--explain and -o - both print to standard output", "give -o a file");
  }
  if (request.action != egraph_action::saturate) {
    if (!request.graph) throw refusal("there is no GRAPH", "name a file, or - for standard input");
    return *request.graph;
  }
  if (!request.rewrites) throw refusal("there are no rewrites", "give --rewrites FILE");
  if (!request.terms && !request.graph) throw refusal("there are no terms", "give --terms FILE");
  if (request.rewrites == "-" && request.terms == "-") {
    throw refusal("--rewrites and --terms both read standard input", "put one of them in a file");
  }
  if (request.graph == "-" && (request.rewrites == "-" || request.terms == "-")) {
    throw refusal("--graph and another file both read standard input", "put one of them in a file");
  }
  if (request.graph && request.explain) {
    throw refusal("a saved e-graph does not say why its nodes are equal, as --explain needs",
                  "give the terms that it grew from in place of --graph");
  }
  return request.terms ? *request.terms : *request.graph;
}

/// Null without -o. A GRAPH may be replaced by its own result, but rewrites and terms would be
/// lost.
std::unique_ptr<egraph_destination> destination_of(const egraph_request& request) {
  if (!request.destination) return nullptr;
  auto destination = std::make_unique<egraph_destination>(*request.destination);
  if (request.rewrites) destination->require_apart_from(*request.rewrites, "--rewrites");
  if (request.terms) destination->require_apart_from(*request.terms, "--terms");
  return destination;
}

egraph::saturation_options limits_of(const egraph_request& request) {
  egraph::saturation_options limits;
  limits.iterations = request.iterations.value_or(limits.iterations);
  limits.nodes = request.node_limit.value_or(limits.nodes);
  limits.seconds = request.time_limit.value_or(limits.seconds);
  if (request.backoff || request.match_limit || request.ban_length) {
    const egraph::backoff usual;
    limits.backoff = egraph::backoff{request.match_limit.value_or(usual.match_limit),
                                     request.ban_length.value_or(usual.ban_length)};
  }
  return limits;
}

std::optional<egraph::dag_options> search_of(const egraph_request& request) {
  if (!request.dag && !request.seed && !request.steps) return std::nullopt;
  return egraph::dag_options{.seed = request.seed.value_or(0), .steps = request.steps.value_or(0)};
}

class egraph_job {
 public:
  egraph_job(const egraph_request& request, const common_options& options, output& out,
             console& messages)
      : request_{&request},
        input_{input_of(request)},
        threads_{options.threads},
        out_{&out},
        messages_{&messages},
        destination_{destination_of(request)},
        graph_{options.open(), request.explain} {}

  exit_status run() {
    read();
    if (destination_) destination_->open();
    try {
      progress_.begin("load", "loading the e-graph");
      if (request_->graph) graph_.load(file_.graph);
      if (request_->terms) graph_.add(problem_);
      const std::string results = compute();
      if (request_->destination != "-") out_->print(results);
      print_goals();
      out_->flush();
    } catch (const error& failure) {
      if (!is_lack_of_memory(failure)) throw;
      throw restated(failure, input_, "raise --memory-limit, or use another --backend");
    }
    return std::ranges::all_of(graph_.goals(), &vyre::detail::held_goal::is_proved)
               ? exit_status::success
               : exit_status::nothing_found;
  }

  void print_stats() {
    const backend_report backend = report_on(graph_.backend());
    print_statistics(*messages_, {describe_backend(backend), given_, "plan: " + plan_},
                     progress_.clock(), backend);
  }

 private:
  template <class Reader, class... Tables>
  auto read_with(Reader reader, const std::string& path, Tables&... tables) {
    progress_.begin_reading(path);
    return with_file_errors(path, [&] { return reader(path, tables..., max_input_bytes()); });
  }

  void read() {
    if (request_->graph) file_ = read_with(io::read_egraph, *request_->graph);
    if (request_->rewrites)
      rules_ = read_with(io::read_ruleset, *request_->rewrites, file_.operators);
    if (request_->terms) {
      problem_ = read_with(io::read_problem, input_, file_.operators);
      if (problem_.terms.nodes() == 0) {
        throw error_in_file{input_ + ":1: there are no terms. Fix: write one on each line."};
      }
      if (!rules_.folds.empty() && problem_.bad_constant)
        throw error_in_file{problem_.bad_constant->what()};
    }
    const io::host_egraph& terms = problem_.terms;
    given_ = fmt::format("given: classes {}, nodes {}, operators {}, roots {}",
                         std::uint64_t{file_.graph.class_count} + terms.class_count,
                         std::uint64_t{file_.graph.nodes()} + terms.nodes(), file_.operators.size(),
                         file_.graph.roots.size() + terms.roots.size());
  }

  /// Writes the e-graph for -o, and returns the lines for standard output.
  std::string compute() {
    if (request_->action == egraph_action::close) return close();
    return request_->action == egraph_action::extract ? extract() : saturate();
  }

  std::string close() {
    plan_ = "congruence closure";
    progress_.begin("close", "closing the e-graph");
    closure_maps maps;
    graph_.add({}, destination_ ? &maps : nullptr);
    write([&] {
      return io::after_closure(std::move(file_), graph_.fetch(), maps.classes, maps.nodes);
    });
    return size_lines(graph_.size());
  }

  std::string extract() {
    const std::optional<egraph::dag_options> search = search_of(*request_);
    plan_ = std::string{search ? "DAG " : ""} + "extraction by the file's costs";
    if (file_.graph.roots.empty()) {
      messages_->print_line(io::detail::warning(input_, "there are no roots, so nothing has a cost",
                                                "list classes in 'root_eclasses'"));
    }
    progress_.begin("extract", "extracting");
    best_terms best;
    try {
      best = graph_.extract({.node_costs = file_.extraction_costs(),
                             .dag = search,
                             .with_terms = request_->print_best || destination_});
    } catch (const error& failure) {
      // The reader has checked the costs, so an item can only be a root.
      if (const auto root = failure.item()) refuse_root(*root, failure);
      throw;
    }
    write([&] { return chosen_nodes(file_, best); });
    return cost_lines(best) + (request_->print_best ? best_lines(best, file_.operators) : "");
  }

  [[noreturn]] void refuse_root(std::size_t root, const error& failure) const {
    std::string message = failure.what();
    if (failure.code() == errc::overflow && std::ranges::count(file_.subsumed, true) != 0) {
      message.insert(message.find(". Fix"), " (a subsumed node counts as infinity)");
    }
    throw error_in_file{
        fmt::format("{}: root {}{}", file_.root_place(root, *request_->graph),
                    vyre::detail::in_quotes(file_.class_ids[file_.graph.roots[root]]),
                    message.substr(message.find(':')))};
  }

  std::string saturate() {
    const egraph::saturation_options limits = limits_of(*request_);
    plan_ = fmt::format("rewrites {}, {}", rules_.rewrites.size(),
                        limits.backoff ? "back-off" : "no back-off");
    for (const std::string& line : saturation_warnings(*request_, rules_, problem_, file_)) {
      messages_->print_line(line);
    }
    progress_.begin("saturate", "saturating");
    saturation_end end;
    try {
      end = graph_.saturate(rules_, file_.operators, limits);
    } catch (const error& failure) {
      // The readers have refused all but two constants in one class, and a saved e-graph's numbers.
      if (failure.code() == errc::invalid_argument)
        throw error_in_file{
            fmt::format("{} on {}: {}", *request_->rewrites, input_, failure.what())};
      if (failure.code() == errc::limit_exceeded && request_->graph)
        throw error_in_file{fmt::format("{}: {}", *request_->graph, failure.what())};
      throw;
    }
    const std::vector<double> costs =
        rules_.costs.empty() ? std::vector<double>{} : rules_.cost_table(file_.operators.size());
    write([&] {
      io::serialized_egraph grown{graph_.fetch(), file_.operators};
      if (!costs.empty()) grown.set_costs(costs);
      return grown;
    });
    progress_.begin("extract", "extracting");
    return fmt::format("stop\t{}\niterations\t{}\n{}", to_string(end.stop), end.iterations,
                       size_lines(graph_.size())) +
           best_lines(cheapest_terms({.operator_costs = costs}), file_.operators);
  }

  /// An e-graph that has grown to the memory limit may leave no room to extract from it.
  best_terms cheapest_terms(const extraction_request& costs) {
    try {
      return graph_.extract(costs);
    } catch (const error& failure) {
      if (failure.item() && *failure.item() < file_.graph.roots.size())
        refuse_root(*failure.item(), failure);
      if (!is_lack_of_memory(failure)) throw;
    }
    plan_ += ", extraction on the CPU for lack of memory";
    held_egraph copy{open_backend({.choice = backend_choice::cpu, .threads = threads_})};
    copy.load(graph_.fetch());
    return copy.extract(costs);
  }

  void print_goals() {
    if (request_->destination == "-") return;
    if (request_->explain) progress_.begin("explain", "explaining");
    for (const vyre::detail::held_goal& each : graph_.goals()) {
      out_->print(goal_line(each));
      if (!request_->explain || !each.is_proved) continue;
      try {
        out_->print(step_lines(graph_.explain(each.stated.left, each.goal.right, file_.operators)));
      } catch (const error& failure) {
        if (failure.code() != errc::limit_exceeded) throw;
        out_->flush();
        throw error{failure.code(), "the proof of " + vyre::detail::in_quotes(each.stated.text),
                    cause_of(failure), remedy_of(failure)};
      }
    }
  }

  template <class Make>
  void write(const Make& make_graph) {
    if (!destination_) return;
    progress_.begin("write", "writing the e-graph");
    destination_->write(make_graph(), *out_);
  }

  const egraph_request* request_;
  std::string input_;
  unsigned threads_;
  output* out_;
  console* messages_;
  progress progress_{*messages_};
  std::unique_ptr<egraph_destination> destination_;
  held_egraph graph_;
  io::serialized_egraph file_;  ///< Its operators are those of the other two as well.
  egraph::ruleset rules_;
  io::problem problem_;
  std::string given_;
  std::string plan_;
};

}  // namespace

exit_status run_egraph(const egraph_request& request, const common_options& options, output& out,
                       console& messages) {
  egraph_job job{request, options, out, messages};
  const exit_status status = job.run();
  if (options.stats) job.print_stats();
  return status;
}

}  // namespace vyre::cli
