#include "induce/command.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/read_triples.hpp>

#include "file_errors.hpp"
#include "host_memory.hpp"
#include "induce/as_datalog.hpp"
#include "induce/candidates.hpp"
#include "induce/inducer.hpp"
#include "induce/results.hpp"
#include "memory_errors.hpp"
#include "progress.hpp"
#include "stats.hpp"

namespace vyre::cli {
namespace {

const std::string& facts_path(const facts_request& facts, std::string_view command) {
  if (facts.path) return *facts.path;
  throw error{errc::invalid_argument, command, "there are no FACTS",
              "name a file, or - for standard input"};
}

/// Refuses what it can before a large file is read.
void check_induce_request(const induce_request& request) {
  const auto refuse = [](std::string_view cause, std::string_view remedy) {
    throw error{errc::invalid_argument, "induce", cause, remedy};
  };
  if (!request.target && !request.positives) {
    refuse("there are no positive examples", "give --target RELATION or --positives FILE");
  }
  if (request.target && request.positives) {
    refuse("--target and --positives both give the positive examples", "leave out one");
  }
  if (request.top && request.all) refuse("--top and --all both choose the rules", "leave out one");
  const std::array files{request.facts.path, request.positives, request.negatives};
  if (std::ranges::count_if(files, [](const auto& path) { return path == "-"; }) > 1) {
    refuse("standard input is named twice", "give the other input as a file");
  }
}

struct example_sets {
  host_pairs positives;
  host_pairs negatives;
  bool has_labels = false;
};

/// The steps of both commands, with their progress and their part of --stats.
class induction_job {
 public:
  induction_job(std::string path, io::table_options table, const common_options& options,
                console& messages)
      : path_{std::move(path)},
        table_{std::move(table)},
        messages_{&messages},
        inducer_{make_inducer(options.open(), options.ranks)} {
    table_.two_threads = options.threads != 1;
    facts_ = read(path_, [&] { return io::read_triples(path_, table_, max_input_bytes()); });
    if (facts_.kinds.empty()) {
      throw error{errc::invalid_argument, path_, "it has no facts, and so there are no candidates",
                  "give lines of head, relation and tail"};
    }
    notes_.push_back(fmt::format("facts: triples {}, entities {}, relations {}",
                                 facts_.kinds.size(), facts_.nodes, facts_.kind_names.size()));
  }

  void induce(const induce_request& request, output& out) {
    table_.columns = request.example_columns;
    std::optional<std::uint32_t> target;
    if (request.target) target = relation_named(*request.target, "--target");
    if (request.target && facts_.kind_names.size() == 1) {
      throw error{errc::invalid_argument, path_,
                  "there are no candidates, as its only relation is the target",
                  "add facts of other relations"};
    }
    example_sets examples;
    if (target) examples.positives = distinct_pairs_of(facts_, *target);
    read_examples(request.positives, /*are_positive=*/true, examples);
    // A file with labels holds both, and may be named as both.
    if (request.negatives != request.positives || !examples.has_labels) {
      read_examples(request.negatives, /*are_positive=*/false, examples);
    }
    if (target && examples.has_labels) examples.positives = distinct_pairs(examples.positives);
    const host_pairs& positives = examples.positives;
    const host_pairs& negatives = examples.negatives;
    const io::name_table names = index(target);
    notes_.push_back(fmt::format("plan: candidates {}, rules {}, positives {}, negatives {}",
                                 names.size(), induce::rule_count(names.size()),
                                 positives.heads.size(), negatives.heads.size()));

    progress_.begin("score", "scoring");
    std::optional<std::uint64_t> best;
    if (!request.all) best = request.top.value_or(induce_request::default_top);
    const std::vector<induce::ranked_rule> rules = inducer_->rank(positives, negatives, best);
    progress_.begin("write", "");
    print_ranked(out, names, rules);
  }

  void mine(const mine_request& request, output& out) {
    std::optional<std::uint32_t> head;
    if (request.head) head = relation_named(*request.head, "--head");
    const io::name_table names = index(std::nullopt);
    induce::mining_options asked = request.thresholds;
    if (head) asked.head = names.find(facts_.kind_names[*head]);
    asked.object_identity = request.format == mine_format::anyburl;

    progress_.begin("mine", "mining");
    std::vector<induce::mined_rule> rules = inducer_->mine(asked);
    notes_.push_back(fmt::format(
        "plan: heads {}, least support {}, head coverage {}, PCA confidence {}, rules found {}",
        asked.head ? 1 : names.size(), asked.min_support, asked.min_head_coverage,
        asked.min_pca_confidence, rules.size()));
    progress_.begin("write", "");
    if (request.format == mine_format::datalog) print_datalog_facts(out, facts_, path_);
    print_mined(out, *messages_, names, std::move(rules), request.format);
  }

  void print_stats() {
    const backend_report backend = report_on(inducer_->backend());
    messages_->print_line(describe_backend(backend));
    print_statistics(*messages_, notes_, progress_.clock(), backend);
  }

 private:
  template <class Reader>
  auto read(const std::string& path, Reader reader) -> decltype(reader()) {
    progress_.begin_reading(path);
    auto table = with_file_errors(path, reader);
    for (const std::string& warning : table.warnings) messages_->print_line(warning);
    return table;
  }

  /// `are_positive` holds for a file that has no labels.
  void read_examples(const std::optional<std::string>& path, bool are_positive,
                     example_sets& examples) {
    if (!path) return;
    const io::pair_list pairs = read(
        *path, [&] { return io::read_pairs(*path, facts_.node_names, table_, max_input_bytes()); });
    const bool has_labels = !pairs.labels.empty();
    const std::string_view label = has_labels     ? "examples"
                                   : are_positive ? "positives"
                                                  : "negatives";
    examples.has_labels |= has_labels;
    std::size_t strangers = 0;
    for (std::size_t row = 0; row < pairs.heads.size(); ++row) {
      constexpr std::uint32_t unknown = io::pair_list::unknown;
      if (pairs.heads[row] == unknown || pairs.tails[row] == unknown) ++strangers;
      host_pairs& set =
          (has_labels ? pairs.labels[row] : are_positive) ? examples.positives : examples.negatives;
      set.heads.push_back(pairs.heads[row]);
      set.tails.push_back(pairs.tails[row]);
    }
    if (strangers == pairs.heads.size()) {
      messages_->print_line(fmt::format(
          "vyre: warning: {}: {}, so no rule covers any of the {}. Fix: {}.", *path,
          strangers == 0 ? "it has no pairs" : "each pair has an entity that is in no fact", label,
          "check that it names entities as the facts do"));
    }
    notes_.push_back(fmt::format("{}: pairs {}, with an entity that is in no fact {}", label,
                                 pairs.heads.size(), strangers));
  }

  [[nodiscard]] std::uint32_t relation_named(std::string_view name, std::string_view option) const {
    return facts_.kind_named(name, "relation", option);
  }

  /// Returns the names of the candidates.
  io::name_table index(std::optional<std::uint32_t> left_out) {
    progress_.begin("index", "indexing the facts");
    candidate_relations candidates = candidates_in(facts_, left_out);
    inducer_->index(candidates.relations);
    return std::move(candidates.names);
  }

  std::string path_;
  io::table_options table_;
  console* messages_;
  progress progress_{*messages_};
  std::unique_ptr<inducer> inducer_;
  io::edge_list facts_;
  std::vector<std::string> notes_;
};

template <class Work>
exit_status run_induction(const facts_request& facts, std::string_view command,
                          std::string_view to_save_memory, const common_options& options,
                          output& out, console& messages, Work work) {
  const std::string& path = facts_path(facts, command);
  induction_job job{path, facts.table, options, messages};
  try {
    work(job);
  } catch (const error& failure) {
    if (!is_lack_of_memory(failure)) throw;
    throw restated(
        failure, path,
        fmt::format("raise --memory-limit, use another --backend, or {}", to_save_memory));
  }
  out.flush();
  if (options.stats) job.print_stats();
  return exit_status::success;
}

}  // namespace

exit_status run_induce(const induce_request& request, const common_options& options, output& out,
                       console& messages) {
  check_induce_request(request);
  return run_induction(request.facts, "induce", "give fewer relations", options, out, messages,
                       [&](induction_job& job) { job.induce(request, out); });
}

exit_status run_mine(const mine_request& request, const common_options& options, output& out,
                     console& messages) {
  return run_induction(request.facts, "mine", "mine one --head at a time", options, out, messages,
                       [&](induction_job& job) { job.mine(request, out); });
}

}  // namespace vyre::cli
