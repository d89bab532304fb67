#include "scan/prepare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cstddef>
#include <future>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/read_file.hpp>
#include <vyre/io/rule_list.hpp>

#include "file_errors.hpp"
#include "host_memory.hpp"
#include "memory_errors.hpp"
#include "scan/handover.hpp"
#include "scan/merged_scanner.hpp"

namespace vyre::cli {
namespace {

constexpr std::string_view pattern_origin = "-e '";

io::rule_list read_rules(const scan_request& request) {
  io::rule_options syntax = request.syntax;
  syntax.delimited_by_line = request.by_line;
  syntax.plain_by_line = request.by_line || (request.tells_lines() && !request.multiline);
  io::rule_list list{syntax};
  std::vector<std::string_view> files;
  for (const rule_source& source : request.sources) {
    if (!source.is_file) {
      const std::string_view more = source.text.size() > 60 ? "..." : "";
      list.add_pattern(source.text, fmt::format("{}{}{}'", pattern_origin,
                                                std::string_view{source.text}.substr(0, 60), more));
      continue;
    }
    files.emplace_back(source.text);
    with_file_errors(source.text, [&] {
      list.add_file(io::read_file(source.text, max_input_bytes()), source.text);
    });
  }
  if (list.rules().empty()) {
    throw error{errc::invalid_argument, fmt::to_string(fmt::join(files, ", ")),
                "there are no rules", "write ID:/regex/flags, or a plain pattern, on each line"};
  }
  return list;
}

/// The rules of a list that are still in the running.
class rule_set {
 public:
  rule_set(const io::rule_list& list, const scan_request& request)
      : list_{&list}, request_{&request}, rules_{list.rules().begin(), list.rules().end()} {
    for (scan::rule& rule : rules_) {
      indices_.push_back(indices_.size());
      // The flag would keep one match for the whole input.
      if (rule.by_line && std::erase(rule.flags, 'H') != 0 && !request.tells_lines()) {
        first_in_line_.push_back(rule.id);
      }
    }
    std::ranges::sort(first_in_line_);
  }

  [[nodiscard]] std::size_t size() const { return rules_.size(); }

  [[nodiscard]] compiled_rules compile() const {
    constexpr std::size_t most_passes = 6;
    std::vector<scan::detail::rule_group> groups = scan::detail::group_by_alphabet(
        rules_, request_->format == scan_format::tokens ? 1 : most_passes);
    compiled_rules compiled{{}, {}, first_in_line_};
    for_each_group(groups, [&](const scan::detail::rule_group& group) {
      const scan::program program = scan::detail::compile_group(group, request_->tells_lines());
      const auto is_by_line = [&](std::size_t index) { return rules_[index].by_line; };
      compiled.groups.push_back({group, program, std::ranges::all_of(group.indices, is_by_line)});
      compiled.ids.insert(compiled.ids.end(), program.ids().begin(), program.ids().end());
    });
    std::ranges::sort(compiled.ids);
    return compiled;
  }

  void warn_of_ascii_words(const compiled_rules& compiled, console& messages) const {
    for (const compiled_group& group : compiled.groups) {
      if (!group.ascii_words) continue;
      const error warning{
          errc::unsupported, "warning",
          "word boundaries take only ASCII for word characters here, since the rules "
          "read bytes or name too many other characters",
          "scan with fewer rules at once, or use --bytes if ASCII is meant"};
      messages.print_line(describe(warning.at_item(*group.ascii_words)));
    }
  }

  /// With the place of its rule in front, as a line for standard error.
  [[nodiscard]] std::string describe(const error& refusal, std::string_view verdict = "") const {
    const std::string& origin = list_->origin(indices_[*refusal.item()]);
    return fmt::format("{}{}: {}{}", origin.starts_with(pattern_origin) ? "vyre: " : "", origin,
                       verdict, refusal.what());
  }

  void remove(std::span<const error> refusals) {
    std::vector<bool> is_refused(rules_.size());
    for (const error& refusal : refusals) is_refused[*refusal.item()] = true;
    std::vector<scan::rule> rules = std::exchange(rules_, {});
    const std::vector<std::size_t> indices = std::exchange(indices_, {});
    for (std::size_t index = 0; index < rules.size(); ++index) {
      if (is_refused[index]) continue;
      rules_.push_back(std::move(rules[index]));
      indices_.push_back(indices[index]);
    }
  }

 private:
  const io::rule_list* list_;
  const scan_request* request_;
  std::vector<scan::rule> rules_;
  std::vector<std::size_t> indices_;  // In the list.
  std::vector<std::uint32_t> first_in_line_;
};

[[noreturn]] void refuse_rules(const rule_set& rules, const error& failure) {
  if (is_lack_of_memory(failure)) {
    throw restated(failure, "loading the rules", "raise --memory-limit, or use fewer rules");
  }
  if (!failure.item()) throw failure;
  const std::span<const error> refusals =
      failure.refusals().empty() ? std::span{&failure, 1} : failure.refusals();
  std::vector<std::string> lines;
  for (const error& refusal : refusals) lines.push_back(rules.describe(refusal));
  if (refusals.size() > 1 && refusals.size() < rules.size()) {
    lines.push_back(
        fmt::format("vyre: {} of {} rules are refused. Fix: correct them, or use "
                    "--skip-unsupported to scan with the others.",
                    refusals.size(), rules.size()));
  }
  throw error_list{std::move(lines)};
}

/// A plan that is tuned or explained is for one backend, and the ranks of a job need the same.
bool begins_on_cpu(const scan_request& request, const common_options& options) {
  return options.backend == backend_choice::automatic && has_gpu_kernels() && !options.device &&
         !options.opened && !request.tune && !request.explain;
}

std::unique_ptr<rule_scanner> make_scanner_for_auto(const compiled_rules& compiled,
                                                    const scan_request& request,
                                                    const common_options& options) {
  handover_setting setting{.make_first =
                               [&](const piece_watch& watch) {
                                 common_options on_cpu = options;
                                 on_cpu.backend = backend_choice::cpu;
                                 return make_scanner(on_cpu.open(), compiled, request,
                                                     {options.threads, options.stats, watch});
                               },
                           .make_second =
                               [compiled, &request, options] {
                                 const any_backend best = options.open();
                                 return best.is_host
                                            ? nullptr
                                            : make_scanner(best, compiled, request,
                                                           {options.threads, options.stats});
                               }};
  return make_handover(setting);
}

}  // namespace

prepared_scan prepare_scan(const scan_request& request, const common_options& options,
                           console& messages, phase_clock& clock) {
  const bool hands_over = begins_on_cpu(request, options);
  // A GPU that is certain to be tried starts while the rules are compiled.
  const bool tries_gpu =
      !hands_over && options.backend != backend_choice::cpu && has_gpu_kernels() && !options.opened;
  const std::shared_future<any_backend> backend = std::async(
      tries_gpu ? std::launch::async : std::launch::deferred, &common_options::open, &options);
  const io::rule_list list = read_rules(request);
  for (const std::string& warning : list.warnings()) messages.print_line(warning);
  // The compiler and the planner may each refuse some.
  for (rule_set rules{list, request};;) {
    try {
      clock.enter("compile");
      messages.set_activity("compiling the rules");
      const compiled_rules compiled = rules.compile();
      clock.enter("plan");
      messages.set_activity("planning the scan");
      auto scanner = hands_over ? make_scanner_for_auto(compiled, request, options)
                                : make_scanner(backend.get(), compiled, request,
                                               {options.threads, options.stats});
      rules.warn_of_ascii_words(compiled, messages);
      return {compiled, rule_labels{list.rules()}, std::move(scanner)};
    } catch (const error& failure) {
      const std::span<const error> refusals = failure.refusals();
      if (!request.skip_unsupported || refusals.empty() || refusals.size() == rules.size()) {
        refuse_rules(rules, failure);
      }
      for (const error& refusal : refusals)
        messages.print_line(rules.describe(refusal, "skipped "));
      rules.remove(refusals);
    }
  }
}

}  // namespace vyre::cli
