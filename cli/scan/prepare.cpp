#include "scan/prepare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/io/read_file.hpp>
#include <vyre/io/rule_list.hpp>

#include "backends/choose.hpp"
#include "file_errors.hpp"
#include "host_memory.hpp"
#include "memory_errors.hpp"

namespace vyre::cli {
namespace {

constexpr std::string_view pattern_origin = "-e '";

io::rule_list read_rules(const scan_request& request) {
  io::rule_list list{{.caseless = request.caseless, .fixed_strings = request.fixed_strings}};
  std::vector<std::string_view> files;
  for (const rule_source& source : request.sources) {
    if (!source.is_file) {
      const std::string_view more = source.text.size() > 60 ? "..." : "";
      list.add_pattern(source.text, fmt::format("{}{:.60}{}'", pattern_origin, source.text, more));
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

/// Ascending ids as ranges, such as `0-3,7`.
std::string describe_ids(std::span<const std::uint32_t> ids) {
  std::string text;
  while (!ids.empty()) {
    std::size_t run = 1;
    while (run < ids.size() && ids[run] - ids[0] == run) ++run;
    text += fmt::format("{}{}", text.empty() ? "" : ",", ids[0]);
    if (run > 1) text += fmt::format("-{}", ids[run - 1]);
    ids = ids.subspan(run);
  }
  return text;
}

std::string describe_figures(const scan::measurement& figures) {
  return fmt::format("{:.4g} GB/s, {} matches, match digest {:016x}",
                     static_cast<double>(figures.bytes_per_second) / 1e9, figures.matches,
                     figures.match_digest.value_or(0));
}

void describe_evidence(const scan::promotion_evidence& evidence, std::vector<std::string>& lines) {
  const scan::warp_word_request& kernel = evidence.request;
  const scan::warp_word_layout& layout = evidence.layout;
  lines.push_back(fmt::format("  measured: {}; speed-up {} bp",
                              describe_figures(evidence.candidate), evidence.speedup));
  lines.push_back(fmt::format(
      "  kernel: registers {} of {}, shared bytes {} of {}, occupancy {} bp", kernel.registers,
      kernel.register_budget, kernel.shared_bytes, kernel.shared_budget, layout.occupancy));
  lines.push_back(fmt::format(
      "  layout: states {}, words {} of {} bits, warp groups {} ({}), lanes in the last {} of {}, "
      "lane use {} bp",
      kernel.states, layout.words, kernel.word_bits, layout.warp_groups,
      layout.multi_warp() ? "multi-warp" : "single-warp", layout.last_group_lanes,
      kernel.warp_lanes, layout.lane_use));
  lines.push_back(fmt::format("  evidence: schema {}, digest {:016x}", evidence.schema_version,
                              evidence.digest()));
}

void describe_tuning(const scan::tuning_report& report, std::vector<std::string>& lines) {
  const scan::promotion_evidence& in_use = report.candidates.front().evidence.value();
  lines.push_back("tuning: " + report.reason);
  lines.push_back(fmt::format("baseline: {}; {}",
                              in_use.baseline_was == scan::baseline_kind::tables
                                  ? "tables"
                                  : "the planner's tables and words, since tables alone do not fit",
                              describe_figures(in_use.baseline)));
  for (const scan::tuning_candidate& each : report.candidates) {
    lines.push_back(fmt::format("candidate {}: {}", each.name, each.reason));
    if (each.evidence) describe_evidence(*each.evidence, lines);
  }
}

}  // namespace

prepared_scan prepare_scan(const scan_request& request, const common_options& options,
                           console& messages, phase_clock& clock) {
  const io::rule_list list = read_rules(request);
  for (const std::string& warning : list.warnings()) messages.print_line(warning);
  try {
    messages.set_activity("compiling the rules");
    const scan::program rules = scan::compile(list.rules());
    clock.enter("plan");
    messages.set_activity("planning the scan");
    return {rules, make_on_chosen_backend<any_scanner>(options, rules, request)};
  } catch (const error& failure) {
    if (is_lack_of_memory(failure)) {
      throw restated(failure, "loading the rules", "raise --memory-limit, or use fewer rules");
    }
    const std::optional<std::size_t> index = failure.item();
    if (!index) throw;
    const std::string message = fmt::format("{}: {}", list.origin(*index), failure.what());
    if (message.starts_with(pattern_origin)) throw std::runtime_error{message};
    throw error_in_file{message};
  }
}

std::vector<std::string> describe_plan(const prepared_scan& scan) {
  const std::span<const scan::group_summary> groups = scan.scanner->plan();
  std::vector<std::string> lines{
      describe_backend(scan.scanner->report()),
      fmt::format("plan: rules {}, ids {}, groups {}", scan.rules.rule_count(),
                  scan.rules.ids().size(), groups.size())};
  std::size_t number = 0;
  for (const scan::group_summary& group : groups) {
    lines.push_back(fmt::format("group {}: {}; {} positions; {}; ids {}", ++number,
                                group.filtered ? "filter" : name(group.engine), group.positions,
                                group.description, describe_ids(group.ids)));
  }
  if (scan.tuning) describe_tuning(*scan.tuning, lines);
  return lines;
}

}  // namespace vyre::cli
