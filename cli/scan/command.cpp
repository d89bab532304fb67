#include "scan/command.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/io/read_file.hpp>

#include "byte_size.hpp"
#include "host_memory.hpp"
#include "inputs.hpp"
#include "memory_errors.hpp"
#include "scan/match_writer.hpp"
#include "scan/prepare.hpp"
#include "stats.hpp"

namespace vyre::cli {
namespace {

using io::detail::standard_input;

/// With no PATH, a pipe or a redirected file is read, as by grep. Waiting on a terminal would only
/// look like a hang.
std::vector<std::string> operands_of(const scan_request& request) {
  std::vector<std::string> operands = request.paths;
  if (operands.empty()) {
    if (isatty(STDIN_FILENO) != 0) {
      throw error{errc::invalid_argument, "scan", "there is nothing to scan",
                  "name files or folders, or - for standard input"};
    }
    operands.emplace_back(standard_input);
  }
  const auto gives_rules = [](const rule_source& source) {
    return source.is_file && source.text == standard_input;
  };
  if (std::ranges::any_of(request.sources, gives_rules) &&
      std::ranges::count(operands, standard_input) != 0) {
    throw error{errc::invalid_argument, "scan", "the rules and the text are both on standard input",
                "put one of them in a file"};
  }
  return operands;
}

class scan_job {
 public:
  scan_job(const scan_request& request, const common_options& options, output& out,
           console& messages)
      : format_{request.format},
        out_{&out},
        messages_{&messages},
        scan_{prepare_scan(request, options, messages, clock_)},
        max_text_bytes_{std::min(scan_.scanner->report().budget, max_input_bytes())},
        counts_(scan_.rules.ids().size()) {}

  exit_status explain() {
    for (const std::string& line : describe_plan(scan_)) out_->print(line, '\n');
    return exit_status::success;
  }

  exit_status scan_all(std::span<const std::string> operands) {
    clock_.enter("read");
    messages_->set_activity("listing the files");
    const std::vector<input> inputs = list_inputs(operands);
    input_count_ = inputs.size();
    for (const input& next : inputs) {
      try {
        if (next.fault) throw error{*next.fault};
        scan_text(next.path, read(next.path));
        ++scanned_;
      } catch (const error& failure) {
        if (failure.code() != errc::io && !is_lack_of_memory(failure)) throw;
        messages_->print_error(failure);
        ++failed_;
      }
      out_->flush();
    }
    clock_.enter("write");
    for (std::size_t rank = 0; rank < counts_.size(); ++rank) {
      if (counts_[rank] != 0) out_->print(scan_.rules.ids()[rank], '\t', counts_[rank], '\n');
    }
    if (failed_ != 0) return exit_status::failure;
    return matches_ != 0 ? exit_status::success : exit_status::nothing_found;
  }

  void print_stats() {
    for (const std::string& line : describe_plan(scan_)) messages_->print_line(line);
    messages_->print_line(fmt::format("inputs: scanned {}, failed {}, bytes {}, matches {}",
                                      scanned_, failed_, bytes_, matches_));
    messages_->print_line(clock_.summary());
    for (const std::string& line : describe_usage(scan_.scanner->report())) {
      messages_->print_line(line);
    }
  }

 private:
  void announce(std::string_view action, std::string_view path) {
    messages_->set_activity(fmt::format("input {} of {}, {} done: {} {}", scanned_ + failed_ + 1,
                                        input_count_, format_byte_size(bytes_), action, path));
  }

  std::string read(const std::string& path) {
    clock_.enter("read");
    if (path == standard_input && isatty(STDIN_FILENO) != 0) {
      messages_->set_activity("");  // Someone is typing there.
    } else {
      announce("reading", path);
    }
    try {
      return io::read_file(path, max_text_bytes_);
    } catch (const error& failure) {
      if (failure.code() != errc::out_of_budget) throw;
      const bool by_budget = max_text_bytes_ == scan_.scanner->report().budget;
      throw error{failure.code(), path,
                  fmt::format("an input is scanned whole, and this one is over {}, {}",
                              format_byte_size(max_text_bytes_),
                              by_budget ? "the memory limit" : "half of the host's free memory"),
                  by_budget ? "raise --memory-limit, or split the input" : "split the input"};
    }
  }

  void scan_text(const std::string& path, std::string_view text) {
    clock_.enter("scan");
    announce("scanning", path);
    try {
      if (format_ == scan_format::count) {
        count_matches(text);
      } else {
        list_matches(text, *writer_for(path, text));
      }
    } catch (const error& failure) {
      if (!is_lack_of_memory(failure)) throw;
      throw restated(failure, path,
                     format_ == scan_format::count
                         ? "raise --memory-limit, or split the input"
                         : "raise --memory-limit, split the input, or use --format count");
    }
    bytes_ += text.size();
  }

  void count_matches(std::string_view text) {
    const std::vector<std::uint64_t> counts = scan_.scanner->count_by_id(text);
    for (std::size_t rank = 0; rank < counts.size(); ++rank) {
      counts_[rank] += counts[rank];
      matches_ += counts[rank];
    }
  }

  void list_matches(std::string_view text, match_writer& writer) {
    scan_.scanner->find_all(text, [&](std::span<const scan::match> piece) {
      clock_.enter("write");
      writer.write(piece);
      matches_ += piece.size();
      clock_.enter("scan");
    });
    clock_.enter("write");
    writer.finish();
  }

  [[nodiscard]] std::unique_ptr<match_writer> writer_for(std::string_view path,
                                                         std::string_view text) const {
    if (format_ == scan_format::lines) return make_lines_writer(*out_, path, text);
    if (format_ == scan_format::jsonl) return make_jsonl_writer(*out_, path);
    return make_ends_writer(*out_, input_count_ > 1 ? path : "");
  }

  scan_format format_;
  output* out_;
  console* messages_;
  phase_clock clock_{"compile"};
  prepared_scan scan_;
  std::uint64_t max_text_bytes_;
  std::vector<std::uint64_t> counts_;  // For --format count, in the order of the ids.
  std::size_t input_count_ = 0;
  std::size_t scanned_ = 0;
  std::size_t failed_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t matches_ = 0;
};

}  // namespace

exit_status run_scan(const scan_request& request, const common_options& options, output& out,
                     console& messages) {
  if (request.sources.empty()) {
    throw error{errc::invalid_argument, "scan", "there are no rules",
                "give a pattern with -e REGEX, or a rules file with -f RULES"};
  }
  const auto operands = request.explain ? std::vector<std::string>{} : operands_of(request);
  scan_job job{request, options, out, messages};
  const exit_status status = request.explain ? job.explain() : job.scan_all(operands);
  out.flush();
  if (options.stats) job.print_stats();
  return status;
}

}  // namespace vyre::cli
