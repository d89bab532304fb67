#include "scan/plan_report.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace vyre::cli {
namespace {

/// Ascending ids as names and ranges, such as `0-3,key,7`.
std::string describe_ids(std::span<const std::uint32_t> ids, const rule_labels& labels) {
  std::string text;
  while (!ids.empty()) {
    const std::string_view name = labels.name(ids[0]);
    std::size_t run = 1;
    while (name.empty() && run < ids.size() && ids[run] - ids[0] == run &&
           labels.name(ids[run]).empty()) {
      ++run;
    }
    if (!text.empty()) text += ',';
    text += name.empty() ? fmt::to_string(ids[0]) : std::string{name};
    if (run > 1) text += fmt::format("-{}", ids[run - 1]);
    ids = ids.subspan(run);
  }
  return text;
}

std::string describe_matcher(const rule_matcher& matcher, const rule_labels& labels) {
  std::vector<std::uint32_t> ids;
  for (const scan::rule& rule : matcher.rules()) {
    if (ids.empty() || ids.back() != rule.id) ids.push_back(rule.id);
  }
  return fmt::format("matcher: rules {}; takes {}; ids {}", matcher.rules().size(),
                     matcher.cuts() == line_cuts::none ? "each input whole" : "blocks of lines",
                     describe_ids(ids, labels));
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

std::vector<std::string> describe_plan(const prepared_scan& scan) {
  std::vector<std::string> lines{describe_backend(scan.report())};
  if (scan.matcher) lines.push_back(describe_matcher(*scan.matcher, scan.labels));
  if (!scan.scanner) return lines;
  const std::vector<scan::group_summary> groups = scan.scanner->plan();
  std::size_t rules = 0;
  for (const compiled_group& group : scan.compiled.groups) rules += group.indices.size();
  lines.push_back(fmt::format("plan: rules {}, ids {}, groups {}", rules, scan.compiled.ids.size(),
                              groups.size()));
  for (const compiled_group& group : scan.compiled.groups) {
    const scan::detail::alphabet* table = scan::detail::alphabet_of(group.rules);
    if (table == nullptr || table->codes.empty()) continue;
    lines.push_back("alphabet: one code for each character; ids " +
                    describe_ids(group.rules.ids(), scan.labels));
  }
  std::size_t number = 0;
  for (const scan::group_summary& group : groups) {
    lines.push_back(fmt::format("group {}: {}; {} positions; {}; ids {}", ++number,
                                group.filtered ? "filter" : name(group.engine), group.positions,
                                group.description, describe_ids(group.ids, scan.labels)));
  }
  for (const scan::tuning_report& report : scan.tuning) describe_tuning(report, lines);
  return lines;
}

std::vector<std::string> describe_work(const prepared_scan& scan) {
  constexpr std::size_t most_rules = 5;
  if (!scan.scanner) return {};
  const scan::work_report work = scan.scanner->take_work();
  if (work.steps == 0) return {};
  const auto share = [&](std::uint64_t steps) {
    return fmt::format("{:.1f}%",
                       100 * static_cast<double>(steps) / static_cast<double>(work.steps));
  };
  std::vector<std::string> lines{
      fmt::format("work: steps {}, filter {}", work.steps, share(work.filter_steps))};
  for (const scan::rule_work& rule :
       std::span{work.by_id}.first(std::min(work.by_id.size(), most_rules))) {
    lines.push_back(
        fmt::format("  rule {}: {}", describe_ids({&rule.id, 1}, scan.labels), share(rule.steps)));
  }
  return lines;
}

}  // namespace vyre::cli
