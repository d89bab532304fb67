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
#include "scan/backend_order.hpp"
#include "scan/handover.hpp"
#include "scan/merged_scanner.hpp"
#include "scan/rule_division.hpp"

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

/// As a line for standard error, with the place of its rule in front.
std::string describe(const io::rule_list& list, const error& refusal,
                     std::string_view verdict = "") {
  const std::string& origin = list.origin(*refusal.item());
  return fmt::format("{}{}: {}{}", origin.starts_with(pattern_origin) ? "vyre: " : "", origin,
                     verdict, refusal.what());
}

/// The rules of a list that are still in the running, for the scanner or for the matcher.
class rule_set {
 public:
  rule_set(const io::rule_list& list, const scan_request& request, std::vector<std::size_t> indices)
      : list_{&list}, request_{&request}, indices_{std::move(indices)} {
    for (const std::size_t index : indices_) {
      scan::rule& rule = rules_.emplace_back(list.rules()[index]);
      // The flag would keep one match for the whole input.
      if (rule.by_line && std::erase(rule.flags, 'H') != 0 && !request.tells_lines()) {
        first_in_line_.push_back(rule.id);
      }
    }
    std::ranges::sort(first_in_line_);
  }

  [[nodiscard]] const std::vector<scan::rule>& rules() const { return rules_; }

  [[nodiscard]] compiled_rules compile() const {
    constexpr std::size_t most_passes = 6;
    std::vector<scan::detail::rule_group> groups = scan::detail::group_by_alphabet(
        rules_, request_->format == scan_format::tokens ? 1 : most_passes);
    compiled_rules compiled{{}, {}, first_in_line_};
    for_each_group(groups, [&](const scan::detail::rule_group& group) {
      const scan::program program = scan::detail::compile_group(group, request_->tells_lines());
      const auto is_by_line = [&](std::size_t index) { return rules_[index].by_line; };
      compiled.groups.push_back({group, program, std::ranges::all_of(group.indices, is_by_line)});
      if (program.has_perl_syntax()) {
        std::vector<scan::rule> own;
        own.reserve(group.indices.size());
        for (const std::size_t index : group.indices) own.push_back(rules_[index]);
        compiled.groups.back().cuts = scan::detail::cuts_allowed_by(own);
      }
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
      messages.print_line(describe(*list_, warning.at_item(indices_[*group.ascii_words])));
    }
  }

  /// Calls `build()`. The rules that it refuses are added to `refused`, by their index in the list.
  /// Under --skip-unsupported it goes on with the others, which a later step may refuse in turn.
  template <class Build>
  void load(std::vector<error>& refused, const Build& build) {
    while (!rules_.empty()) {
      try {
        return build();
      } catch (const error& failure) {
        if (failure.refusals().empty()) refuse_all(failure);
        for (const error& each : failure.refusals()) refused.push_back(in_list(each));
        if (!request_->skip_unsupported) return;
        remove(failure.refusals());
      }
    }
  }

 private:
  [[nodiscard]] error in_list(const error& refusal) const {
    return refusal.at_item(indices_[*refusal.item()]);
  }

  [[noreturn]] void refuse_all(const error& failure) const {
    if (is_lack_of_memory(failure)) {
      throw restated(failure, "loading the rules", "raise --memory-limit, or use fewer rules");
    }
    if (!failure.item()) throw failure;
    throw error_list{{describe(*list_, in_list(failure))}};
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

  const io::rule_list* list_;
  const scan_request* request_;
  std::vector<scan::rule> rules_;
  std::vector<std::size_t> indices_;  // In the list.
  std::vector<std::uint32_t> first_in_line_;
};

/// Throws them, unless the scan may go on with the other rules.
void report_refusals(const io::rule_list& list, std::vector<error> refused, bool skips,
                     console& messages) {
  std::ranges::sort(refused, {}, &error::item);
  const bool leaves_some = refused.size() < list.rules().size();
  if (refused.empty() || (skips && leaves_some)) {
    for (const error& refusal : refused) messages.print_line(describe(list, refusal, "skipped "));
    return;
  }
  std::vector<std::string> lines;
  lines.reserve(refused.size() + 1);
  for (const error& refusal : refused) lines.push_back(describe(list, refusal));
  if (refused.size() > 1 && leaves_some) {
    lines.push_back(
        fmt::format("vyre: {} of {} rules are refused. Fix: correct them, or use "
                    "--skip-unsupported to scan with the others.",
                    refused.size(), list.rules().size()));
  }
  throw error_list{std::move(lines)};
}

/// A plan that is tuned or explained is for one backend, and the ranks of a job need the same.
bool begins_on_cpu(const scan_request& request, const common_options& options) {
  return options.backend == backend_choice::automatic && has_gpu_kernels() && !options.device &&
         !options.opened && !request.tune && !request.explain;
}

backend_order order_backends(const scan_request& request, const common_options& options) {
  const auto open = [](const common_options& choice, std::launch when = std::launch::deferred) {
    return std::async(when, &common_options::open, choice).share();
  };
  if (begins_on_cpu(request, options)) {
    common_options on_cpu = options;
    on_cpu.backend = backend_choice::cpu;
    return {open(on_cpu), open(options)};
  }
  // A GPU that is certain to be tried starts while the rules are compiled.
  const bool tries_gpu =
      options.backend != backend_choice::cpu && has_gpu_kernels() && !options.opened;
  return {tries_gpu ? open(options, std::launch::async) : open(options)};
}

std::unique_ptr<rule_scanner> make_scanner_on(const backend_order& backends,
                                              const compiled_rules& compiled,
                                              const scan_request& request,
                                              const common_options& options) {
  const auto make = [compiled, &request, threads = options.threads, stats = options.stats](
                        const any_backend& backend, const piece_watch& watch = nullptr) {
    return make_scanner(backend, compiled, request, {threads, stats, watch});
  };
  if (!backends.second.valid()) return make(backends.first.get());
  return make_handover(
      {.make_first = [&](const piece_watch& watch) { return make(backends.first.get(), watch); },
       .make_second = backends.on_second<rule_scanner>(make)});
}

}  // namespace

prepared_scan prepare_scan(const scan_request& request, const common_options& options,
                           console& messages, phase_clock& clock) {
  const backend_order backends = order_backends(request, options);
  const io::rule_list list = read_rules(request);
  for (const std::string& warning : list.warnings()) messages.print_line(warning);
  const rule_division division = divide_rules(list.rules(), request);
  prepared_scan scan{rule_labels{list.rules()}};
  std::vector<error> refused;

  rule_set scanned{list, request, division.scanned};
  scanned.load(refused, [&] {
    clock.enter("compile");
    messages.set_activity("compiling the rules");
    compiled_rules compiled = scanned.compile();
    compiled.overlapping = division.overlapping;
    clock.enter("plan");
    messages.set_activity("planning the scan");
    scan.scanner = make_scanner_on(backends, compiled, request, options);
    scan.compiled = std::move(compiled);
  });
  rule_set matched{list, request, division.matched};
  matched.load(refused, [&] {
    clock.enter("compile");
    messages.set_activity("compiling the rules");
    scan.matcher = std::make_unique<rule_matcher>(matched.rules(), request, backends);
  });

  report_refusals(list, std::move(refused), request.skip_unsupported, messages);
  scanned.warn_of_ascii_words(scan.compiled, messages);
  return scan;
}

}  // namespace vyre::cli
